package io.hintio.internal.memory;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A direct copy of all the remaining bytes of a heap buffer, whatever the memory budget has left. */
public final class WholeCopy implements AutoCloseable {
    /** The pool rounds a size up to a power of two. Past this, that is too much to take beyond the budget. */
    private static final int ALWAYS_POOLED_BYTES = 4 << 20;

    /**
     * The last buffer that was too large for the pool. Only the collector frees it, and until then the next copy uses
     * it, so that a loop of large writes does not pile them up.
     */
    private static final AtomicReference<@Nullable WeakReference<ByteBuffer>> SPARE = new AtomicReference<>();

    private final BufferPool.@Nullable Lease lease;
    private final ByteBuffer memory;
    private final ByteBuffer bytes;

    public WholeCopy(BufferPool pool, ByteBuffer source) {
        int length = source.remaining();
        boolean pooled =
                length <= ALWAYS_POOLED_BYTES || length <= pool.affordable(Math.min(length, BufferPool.LARGEST_BYTES));
        lease = pooled ? pool.take(length) : null;
        memory = lease != null ? lease.buffer() : unpooled(length);
        bytes = memory.slice(0, length).put(0, source, source.position(), length);
    }

    private static ByteBuffer unpooled(int length) {
        WeakReference<ByteBuffer> last = SPARE.getAndSet(null);
        ByteBuffer spare = last == null ? null : last.get();
        return spare != null && spare.capacity() >= length ? spare : ByteBuffer.allocateDirect(length);
    }

    public ByteBuffer bytes() {
        return bytes;
    }

    @Override
    public void close() {
        if (lease != null) {
            lease.release();
        } else {
            SPARE.set(new WeakReference<>(memory));
        }
    }
}
