package io.hintio.internal.runtime;

import io.hintio.internal.runtime.BufferPool.Lease;
import org.jspecify.annotations.Nullable;

/** One stream's part of the budget. It shrinks as more streams hold memory. For any thread. */
public final class Allowance {
    private final BufferPool pool;

    /** Written under the pool's lock. */
    volatile long heldBytes;

    public Allowance(BufferPool pool) {
        this.pool = pool;
    }

    /** The most that the stream should hold now. */
    public long limitBytes() {
        return Math.max(BufferPool.PAGE_BYTES, pool.shareOf(this));
    }

    /** How large a buffer may be, if the stream wants so many. Under pressure it gets fewer before they get small. */
    public int bufferBytes(int buffers) {
        long limit = limitBytes();
        long bytes = Math.max(limit / buffers, Math.min(limit, BufferPool.SMALL_BYTES));
        return (int) Long.highestOneBit(Math.min(bytes, 1 << 30));
    }

    /** Whether both the stream and the pool can take another buffer of this size. */
    public boolean hasRoomFor(int size) {
        return heldBytes + BufferPool.capacityFor(size) <= limitBytes() && pool.affordable(size) == size;
    }

    /** The buffer without which the stream could not go on: of this size or smaller, down to a page. */
    public Lease takeUpTo(int size) {
        return pool.lendOrFail(size, BufferPool.PAGE_BYTES, this);
    }

    /** A buffer of this size or smaller, even past the stream's limit. Null if the whole budget is spent. */
    public @Nullable Lease tryTakeUpTo(int size) {
        return pool.lend(size, 0, this);
    }

    /** Counts a heap copy of a caller's bytes, or returns false if it is too large to be made. */
    public boolean tryCountCopy(long bytes) {
        return pool.tryCountCopy(bytes, this);
    }

    public void copyDropped(long bytes) {
        pool.count(-bytes, this);
    }
}
