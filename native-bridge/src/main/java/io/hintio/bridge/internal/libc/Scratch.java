package io.hintio.bridge.internal.libc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Native memory, for a structure whose address must stay the same. */
public record Scratch(ByteBuffer bytes, long address) {
    /** Zeroed memory that lives as long as the result is reachable. */
    public static Scratch allocate(int size) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
        return new Scratch(bytes, Linux.addressOf(bytes));
    }
}
