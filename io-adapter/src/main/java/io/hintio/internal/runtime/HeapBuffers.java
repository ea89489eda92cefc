package io.hintio.internal.runtime;

import java.nio.ByteBuffer;

/**
 * One blocking stream's buffers, counted in the budget. They are on the heap, so that the count can be given back when
 * the file closes, even while a thread still copies from one. For any thread.
 */
public final class HeapBuffers {
    /** A buffer that holds no memory. */
    public static final ByteBuffer NONE = ByteBuffer.allocate(0);

    private final BufferPool pool;
    private final Allowance allowance;

    // Guarded by this.
    private boolean closed;

    public HeapBuffers(BufferPool pool) {
        this.pool = pool;
        this.allowance = new Allowance(pool);
    }

    /** How much of this size a stream with two buffers may have now. It is never less than a page, or than the size. */
    public int allowed(int size) {
        return size <= BufferPool.PAGE_BYTES
                ? size
                : Math.max(BufferPool.PAGE_BYTES, pool.affordable(Math.min(size, allowance.bufferBytes(2))));
    }

    /** A buffer of a size that was {@linkplain #allowed allowed}. */
    public synchronized ByteBuffer take(int size) {
        ByteBuffer buffer = ByteBuffer.allocate(size);
        if (!closed) {
            pool.count(size, allowance);
        }
        return buffer;
    }

    /** Stops counting the buffer, and gives {@link #NONE} to keep in its place. */
    public synchronized ByteBuffer drop(ByteBuffer buffer) {
        if (!closed && buffer.capacity() > 0) {
            pool.count(-buffer.capacity(), allowance);
        }
        return NONE;
    }

    /** Stops counting all of them. */
    public synchronized void close() {
        closed = true;
        pool.count(-allowance.heldBytes, allowance);
    }
}
