package io.hintio.internal.memory;

import io.hintio.internal.memory.BufferPool.Lease;
import org.jspecify.annotations.Nullable;

/** One stream's share of the memory budget. It shrinks as more streams work. Any thread may use it. */
public final class Allowance {
    private final BufferPool pool;
    final @Nullable Idler idler;

    /** Written under the pool's lock. */
    volatile long heldBytes;

    /** Guarded by the pool's lock. */
    boolean working;

    /** A stream that keeps its buffers between its caller's calls. Any thread may call these methods, and none waits. */
    public interface Idler {
        /** The {@link System#nanoTime} of its last use. This is called under the pool's lock. */
        long lastUsedAt();

        /** Whether it could do without its buffers. This is called under the pool's lock. */
        boolean canGiveBack();

        /** Frees its buffers, now or soon. If it does not, it is asked again. */
        void giveBack();
    }

    /** For a stream that frees its buffers by itself when it is idle. */
    public Allowance(BufferPool pool) {
        this(pool, null);
    }

    Allowance(BufferPool pool, @Nullable Idler idler) {
        this.pool = pool;
        this.idler = idler;
    }

    /** Leaves the stream's share to the others, until it takes memory again. */
    public void standAside() {
        pool.standAside(this);
    }

    /** The most that the stream should hold now. */
    public long limitBytes() {
        return Math.max(BufferPool.PAGE_BYTES, pool.shareOf(this));
    }

    /**
     * The size that each buffer may have if the stream wants this many. When memory is short, the size stays at
     * {@link BufferPool#SMALL_BYTES} for as long as possible, so the stream gets fewer buffers before it gets tiny
     * ones.
     */
    public int bufferBytes(int buffers) {
        long limit = limitBytes();
        long bytes = Math.max(limit / buffers, Math.min(limit, BufferPool.SMALL_BYTES));
        return (int) Long.highestOneBit(Math.min(bytes, 1 << 30));
    }

    /** Whether both the stream and the pool can take another buffer of this size. */
    public boolean hasRoomFor(int size) {
        return heldBytes + BufferPool.capacityFor(size) <= limitBytes() && pool.affordable(size) == size;
    }

    /**
     * Lends a buffer that the stream needs to make progress. It has this size or less, but at least a page even if the
     * budget is spent.
     */
    public Lease takeUpTo(int size) {
        return pool.lendOrFail(size, BufferPool.PAGE_BYTES, this);
    }

    /** A buffer of this size or smaller, even past the stream's limit. Null if the whole budget is spent. */
    public @Nullable Lease tryTakeUpTo(int size) {
        return pool.lend(size, 0, this);
    }

    /** Charges the budget for a heap copy of a caller's bytes. Returns false if the copy is too large to allow. */
    public boolean tryCountCopy(long bytes) {
        return pool.tryCountCopy(bytes, this);
    }

    public void copyDropped(long bytes) {
        pool.count(-bytes, this);
    }
}
