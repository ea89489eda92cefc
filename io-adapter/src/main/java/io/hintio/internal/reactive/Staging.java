package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.memory.Allowance;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import io.hintio.internal.memory.Loans;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Holds the bytes that a streamed write has accepted and not yet written. It copies them into pooled chunks as far as
 * the memory budget allows. The rest of a buffer is written straight from that buffer. The producer's thread adds bytes
 * and the loop takes them out. Neither holds the lock for longer than it takes to copy one chunk.
 */
final class Staging {
    private static final int MAX_UNWRITTEN_CHUNKS = 8;

    private final Allowance allowance;
    private final Queue<Chunk> ready = new ArrayDeque<>();
    private @Nullable Lease filling;
    private @Nullable Remainder remainder;
    private long position;
    private long bytesSinceIdle;
    private int chunkBytes = BufferPool.PAGE_BYTES;
    private boolean sealed;
    private int unwritten;

    /** Bytes for one offset, and what to do once they are written. */
    record Chunk(long offset, ByteBuffer bytes, Runnable release) {}

    Staging(BufferPool pool, long offset) {
        this.allowance = new Allowance(pool);
        this.position = offset;
    }

    /**
     * Copies as much as the budget allows, and moves the buffer's position past that.
     *
     * @param mayKeep whether the uncopied rest could be written from the source buffer. If not, the stream may exceed
     *     its share of the budget in order to copy it.
     */
    void copy(ByteBuffer source, int chunkBytes, boolean mayKeep) {
        if (source.remaining() > Long.MAX_VALUE - position()) {
            throw new HintIOException(ErrorClass.ARG, "the stream reaches beyond the largest offset");
        }
        boolean more = true;
        while (more && source.hasRemaining()) {
            more = copySome(source, chunkBytes, mayKeep);
        }
    }

    private synchronized boolean copySome(ByteBuffer source, int wantedChunkBytes, boolean mayKeep) {
        if (sealed) {
            source.position(source.limit());
            return false;
        }
        chunkBytes = wantedChunkBytes;
        if ((filling == null || !filling.buffer().hasRemaining()) && !grow(source.remaining(), mayKeep)) {
            boolean hadChunk = filling != null;
            closeChunk();
            return hadChunk;
        }
        ByteBuffer chunk = requireNonNull(filling).buffer();
        int count = Math.min(source.remaining(), chunk.remaining());
        chunk.put(source.slice(source.position(), count));
        source.position(source.position() + count);
        position += count;
        bytesSinceIdle += count;
        if (position % chunkBytes == 0) {
            closeChunk();
        }
        return true;
    }

    /**
     * Starts a chunk, or moves a chunk whose buffer is full to a larger buffer. The buffer's size follows the number of
     * bytes that have arrived since the stream was last idle, so a slow stream holds little memory. A chunk ends at a
     * file offset that is a multiple of the chunk size, so the writes are aligned wherever the stream started.
     */
    private boolean grow(int arriving, boolean mayKeep) {
        Lease old = filling;
        int used = old == null ? 0 : old.buffer().position();
        long whole = used + chunkBytes - position % chunkBytes;
        int wanted = (int) Math.min(whole, Math.max((long) used + arriving, 2 * bytesSinceIdle));
        int size = (int) Math.min(whole, BufferPool.capacityFor(Math.min(wanted, 1 << 30)));
        int share = allowance.bufferBytes(MAX_UNWRITTEN_CHUNKS);
        if (size > share && (mayKeep || arriving < share)) {
            if (arriving >= share) {
                // The source buffer is at least as large as a chunk may be. Copying it would only split its write.
                return false;
            }
            size = share;
        }
        if (size <= used || (mayKeep && !allowance.hasRoomFor(size))) {
            return false;
        }
        Lease lease = allowance.tryTakeUpTo(size);
        if (lease == null || lease.buffer().capacity() <= used) {
            if (lease != null) {
                lease.release();
            }
            return false;
        }
        if (old != null) {
            lease.buffer().put(old.buffer().flip());
            old.release();
        }
        filling = lease;
        return true;
    }

    /** Accepts the rest of a buffer as a copy on the heap, or returns false if it is too large for that. */
    boolean tryKeepCopy(ByteBuffer rest) {
        int length = rest.remaining();
        if (!allowance.tryCountCopy(length)) {
            return false;
        }
        Runnable release = () -> allowance.copyDropped(length);
        try {
            keep(Loans.copyOf(rest), release);
            return true;
        } catch (OutOfMemoryError full) {
            release.run();
            return false;
        }
    }

    /** Accepts the rest of a buffer where it is. {@code release} runs once nothing uses it any more. */
    synchronized void keep(ByteBuffer rest, Runnable release) {
        if (sealed) {
            release.run();
            return;
        }
        // A source that ignores demand may have left an earlier remainder.
        flush();
        remainder = new Remainder(rest.slice(), position, release);
        position += rest.remaining();
    }

    /** Makes every accepted byte ready, since a sync follows or the producer has gone quiet. */
    synchronized void flush() {
        closeChunk();
        if (remainder != null && remainder.bytes.hasRemaining()) {
            ready.add(remainder.cut(Integer.MAX_VALUE));
        }
    }

    synchronized void idle() {
        closeChunk();
        bytesSinceIdle = 0;
    }

    /** Ignores whatever is added later. */
    synchronized void seal() {
        sealed = true;
        closeChunk();
    }

    private void closeChunk() {
        Lease lease = filling;
        if (lease != null) {
            filling = null;
            unwritten++;
            ByteBuffer bytes = lease.buffer().flip();
            ready.add(new Chunk(position - bytes.limit(), bytes, lease::release));
        }
    }

    /** The next chunk to write, if there is one. It must be {@linkplain #release released}. */
    synchronized @Nullable Chunk poll() {
        if (ready.isEmpty() && remainder != null && remainder.bytes.hasRemaining()) {
            return unwritten < MAX_UNWRITTEN_CHUNKS ? remainder.cut(chunkBytes) : null;
        }
        return ready.poll();
    }

    synchronized void release(Chunk chunk) {
        unwritten--;
        chunk.release.run();
    }

    synchronized boolean hasWork() {
        return !ready.isEmpty() || remainder != null;
    }

    synchronized boolean isWritten() {
        return unwritten == 0 && remainder == null;
    }

    /** Whether to ask the producer for another buffer. */
    synchronized boolean wantsMore() {
        return isWritten()
                || (remainder == null
                        && unwritten < MAX_UNWRITTEN_CHUNKS
                        && (filling != null || allowance.hasRoomFor(BufferPool.PAGE_BYTES)));
    }

    /** The offset after the last byte accepted. */
    synchronized long position() {
        return position;
    }

    /** The rest of a source buffer, which was not copied into chunks. Guarded by the staging's lock. */
    private final class Remainder {
        final ByteBuffer bytes;
        private final long offset;
        private final Runnable release;
        private int inFlight;

        Remainder(ByteBuffer bytes, long offset, Runnable release) {
            this.bytes = bytes;
            this.offset = offset;
            this.release = release;
        }

        Chunk cut(int maxBytes) {
            int at = bytes.position();
            int length = Math.min(maxBytes, bytes.remaining());
            bytes.position(at + length);
            inFlight++;
            unwritten++;
            return new Chunk(offset + at, bytes.slice(at, length), this::pieceWritten);
        }

        private void pieceWritten() {
            if (--inFlight == 0 && !bytes.hasRemaining()) {
                remainder = equals(remainder) ? null : remainder;
                release.run();
            }
        }
    }
}
