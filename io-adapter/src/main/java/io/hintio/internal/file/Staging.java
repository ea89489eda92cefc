package io.hintio.internal.file;

import io.hintio.internal.runtime.BufferPool;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The copies of a producer's bytes, packed into chunks that wait to be written. The producer's thread fills it and the
 * loop empties it; the lock is held for one chunk's copy at most.
 */
final class Staging {
    private final BufferPool pool;
    private final Queue<Chunk> full = new ArrayDeque<>();
    private @Nullable Chunk filling;
    private long position;
    private boolean sealed;
    private int unwritten;

    Staging(BufferPool pool, long offset) {
        this.pool = pool;
        this.position = offset;
    }

    /** Copies the buffer's remaining bytes, leaving its position alone. Returns how many chunks that filled. */
    int add(ByteBuffer source, int chunkBytes) {
        int filled = 0;
        ByteBuffer rest = source.slice();
        while (rest.hasRemaining()) {
            filled += addSome(rest, chunkBytes) ? 1 : 0;
        }
        return filled;
    }

    private synchronized boolean addSome(ByteBuffer rest, int chunkBytes) {
        if (sealed) {
            rest.position(rest.limit());
            return false;
        }
        Chunk chunk = filling != null ? filling : newChunk(chunkBytes);
        int count = Math.min(rest.remaining(), chunk.bytes.remaining());
        chunk.bytes.put(rest.slice(rest.position(), count));
        rest.position(rest.position() + count);
        position += count;
        filling = chunk;
        return !chunk.bytes.hasRemaining() && flush();
    }

    /** Chunks end on multiples of their size, which keeps later ones aligned whatever the first offset. */
    private Chunk newChunk(int chunkBytes) {
        int size = (int) (chunkBytes - position % chunkBytes);
        BufferPool.Lease lease = pool.tryTake(size);
        return new Chunk(position, lease != null ? lease.buffer() : ByteBuffer.allocate(size), lease);
    }

    /** Counts the chunk being filled as full. Returns whether there was one. */
    synchronized boolean flush() {
        if (filling == null) {
            return false;
        }
        full.add(filling);
        unwritten++;
        filling = null;
        return true;
    }

    /** Flushes, and ignores whatever is added later. */
    synchronized void seal() {
        sealed = true;
        flush();
    }

    synchronized @Nullable Chunk poll() {
        return full.poll();
    }

    /** The full chunks that are not yet released. */
    synchronized int unwritten() {
        return unwritten;
    }

    synchronized void release(Chunk chunk) {
        unwritten--;
        if (chunk.lease != null) {
            chunk.lease.release();
        }
    }

    /** Bytes for one offset, from the start of the buffer to its position. */
    static final class Chunk {
        final long offset;
        final ByteBuffer bytes;
        private final BufferPool.@Nullable Lease lease;

        private Chunk(long offset, ByteBuffer bytes, BufferPool.@Nullable Lease lease) {
            this.offset = offset;
            this.bytes = bytes;
            this.lease = lease;
        }
    }
}
