package io.hintio.internal.memory;

import java.nio.ByteBuffer;

/**
 * The buffers of one blocking stream, which count in the memory budget. Any thread may use it. They are on the heap, so
 * the close of the file can refund them at once: a thread that still copies from one keeps it alive, whereas a pooled
 * buffer could be lent to someone else meanwhile.
 */
public final class HeapBuffers {
    /** A buffer that holds no memory. */
    public static final ByteBuffer NONE = ByteBuffer.allocate(0);

    private final BufferPool pool;
    private final Allowance allowance;

    // Guarded by this.
    private boolean closed;

    public HeapBuffers(BufferPool pool, Allowance.Idler owner) {
        this.pool = pool;
        this.allowance = new Allowance(pool, owner);
    }

    /**
     * How large each of a stream's two buffers may be now, up to this size. It grants at least a page, or the whole
     * size if that is less than a page.
     */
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
