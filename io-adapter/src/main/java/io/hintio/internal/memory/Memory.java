package io.hintio.internal.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one operation, addressed from 0. It is captured when the operation is made. Several threads may copy
 * different bytes at once.
 */
public interface Memory {
    long length();

    /**
     * A buffer over the bytes from {@code at}, with position 0 and at most {@code maxLength} bytes, or null if the
     * memory can only be copied. Its position and limit must be left alone, since it may be shared.
     */
    @Nullable
    ByteBuffer window(long at, int maxLength);

    /** Whether the kernel or a transport can use it where it is. */
    default boolean isDirect() {
        ByteBuffer first = length() == 0 ? null : window(0, 1);
        return first != null && first.isDirect();
    }

    /** Copies bytes of this memory to an index of the target. */
    void copyTo(long at, ByteBuffer target, int index, int length);

    /** Copies bytes from an index of the source into this memory. */
    void copyFrom(long at, ByteBuffer source, int index, int length);

    /** Moves the caller's position past the bytes that a successful operation moved. */
    default void advance(long count) {}

    /** Ends the loan. Called once, when the kernel is done with the memory. */
    default void release() {}
}
