package io.hintio.cli.copy;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Lends direct buffers, which the storage uses without a further copy. They are reused, since the JVM frees them late. */
final class Buffers {
    /** Direct I/O needs memory that starts at a page. */
    private static final int PAGE_BYTES = 4 << 10;

    /** Leaves room in a small JVM for all the buffers that a tree has in use. */
    static final int MAX_BYTES =
            (int) Long.highestOneBit(Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 512));

    private static final Map<Integer, Queue<ByteBuffer>> IDLE = new ConcurrentHashMap<>();

    private Buffers() {}

    /** A buffer with at least this capacity. */
    static ByteBuffer take(int bytes) {
        int capacity = Integer.highestOneBit(Math.max(PAGE_BYTES, bytes) - 1) << 1;
        ByteBuffer idle = idle(capacity).poll();
        return idle != null
                ? idle
                : ByteBuffer.allocateDirect(capacity + PAGE_BYTES)
                        .alignedSlice(PAGE_BYTES)
                        .slice(0, capacity);
    }

    static void giveBack(ByteBuffer buffer) {
        idle(buffer.capacity()).add(buffer);
    }

    private static Queue<ByteBuffer> idle(int capacity) {
        return IDLE.computeIfAbsent(capacity, unknown -> new ConcurrentLinkedQueue<>());
    }
}
