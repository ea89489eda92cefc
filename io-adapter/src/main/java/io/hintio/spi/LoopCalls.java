package io.hintio.spi;

import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The first attempt at a call, for a driver that can make it from one event loop without blocking. Each method is
 * called on that loop, and follows the rules of its blocking form. It may always decline, and hintio then makes the
 * blocking call on a thread.
 */
public interface LoopCalls {
    /** Whether {@link #open} is worth trying. It must not block, and any thread may ask. */
    default boolean opens(OpenRequest request) {
        return false;
    }

    /** As {@link Backend#open}. */
    default void open(OpenRequest request, Completion<DriverFile> completion) {
        completion.decline();
    }

    /** Whether the other methods are worth trying on a file of this driver. */
    boolean serves(DriverFile file);

    /** As {@link DriverFile#read}. */
    void read(DriverFile file, long offset, ByteBuffer target, Completion<Long> completion);

    /** As {@link DriverFile#write}. */
    void write(DriverFile file, long offset, ByteBuffer source, Completion<Long> completion);

    /** As {@link DriverFile#close}. */
    void close(DriverFile file, Completion<@Nullable Void> completion);

    /**
     * Takes the outcome of one attempt. The driver calls one of these methods once, on any thread, even before the
     * attempt's method returns, and only when it no longer uses the buffer.
     */
    interface Completion<T extends @Nullable Object> {
        /** The call worked. */
        void succeed(T result);

        /** The call failed. hintio adds the operation, path and offset. */
        void fail(HintIOException failure);

        /** The call was not made, and has had no effect. */
        void decline();
    }
}
