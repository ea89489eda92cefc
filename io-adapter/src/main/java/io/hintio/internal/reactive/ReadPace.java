package io.hintio.internal.reactive;

import io.hintio.internal.memory.Allowance;
import io.hintio.internal.memory.BufferPool;
import java.util.concurrent.TimeUnit;

/**
 * Chooses the sizes of a stream's reads and of the pieces that its subscriber gets. They grow while the subscriber
 * keeps up, and shrink when it is slow. Loop only.
 */
final class ReadPace {
    /** A Vert.x connection queues about so many buffers, whatever their size, before it reports that it is full. */
    static final int QUEUED_PIECES = 16;

    /** A larger array does not fit the processor's cache, and G1 soon gives each a region of its own. */
    private static final int MAX_HEAP_PIECE_BYTES = 256 << 10;

    private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MAX_BYTES = 1 << 30;

    private final BufferPool pool;
    private final Allowance allowance;
    private int readBytes = BufferPool.SMALL_BYTES;
    private long consumedBytes;
    private long largestDemand = 1;

    ReadPace(BufferPool pool, Allowance allowance) {
        this.pool = pool;
        this.allowance = allowance;
    }

    /** The size of the next read. A subscriber without a limit on its demand can never stall, so it starts at full size. */
    int readBytes(long demand, int depth) {
        int share = allowance.bufferBytes(depth);
        return demand == Long.MAX_VALUE ? share : Math.min(share, readBytes);
    }

    /** The size of the next read for a Vert.x connection. It is at most half of what the connection may queue. */
    int queuedReadBytes(int depth) {
        return Math.min(readBytes(1, depth), QUEUED_PIECES / 2 * queuedPieceBytes());
    }

    /** Notes that the subscriber has taken a whole read, and how long the stream had to wait for its demand. */
    void consumed(int bytes, long waitedNanos) {
        consumedBytes += bytes;
        // Grow only after several reads of this size have been taken. A socket's buffers accept the first megabytes at
        // once, so speed alone does not show that the client is reading.
        if (waitedNanos < QUICK_NANOS && readBytes < MAX_BYTES && consumedBytes >= 4L * readBytes) {
            readBytes *= 2;
        } else if (waitedNanos > 4 * QUICK_NANOS && readBytes > BufferPool.SMALL_BYTES) {
            readBytes /= 2;
        }
    }

    void stalled() {
        readBytes = BufferPool.SMALL_BYTES;
        consumedBytes /= 2;
    }

    /** The size of a heap copy, such that an operator's whole prefetch stays within the stream's share. */
    int copyBytes(long demand) {
        if (demand == Long.MAX_VALUE) {
            return MAX_HEAP_PIECE_BYTES;
        }
        largestDemand = Math.max(largestDemand, demand);
        return (int) Math.min(
                MAX_HEAP_PIECE_BYTES, Math.max(BufferPool.SMALL_BYTES, allowance.limitBytes() / largestDemand));
    }

    /** The size of a buffer for a connection's queue. It is small until the client has shown that it reads. */
    int queuedPieceBytes() {
        long earned = Math.min(consumedBytes, pool.affordableForQueues()) / 1024;
        long bytes = Math.min(Math.min(earned, MAX_HEAP_PIECE_BYTES), allowance.limitBytes() / QUEUED_PIECES);
        return (int) Math.max(BufferPool.PAGE_BYTES, Long.highestOneBit(bytes));
    }
}
