package io.hintio.bridge.internal.libc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A thread's native memory for the small structures of one call. */
public record Scratch(ByteBuffer bytes, long address) {
    private static final int SIZE = 256;
    private static final ThreadLocal<Scratch> OF_THREAD = ThreadLocal.withInitial(() -> allocate(SIZE));

    public static Scratch get() {
        return OF_THREAD.get();
    }

    /** Zeroed memory that lives as long as the result is reachable. */
    public static Scratch allocate(int size) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
        return new Scratch(bytes, Linux.addressOf(bytes));
    }
}
