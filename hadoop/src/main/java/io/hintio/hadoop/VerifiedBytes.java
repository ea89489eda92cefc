package io.hintio.hadoop;

import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A file's bytes, each checked against its checksum before the caller gets it. Only whole chunks can be checked, so a
 * read that starts or ends within one fetches all of it. Positioned reads may run side by side with all others.
 */
final class VerifiedBytes {
    /** A positioned read up to this size is widened to whole chunks and copied, so that it stays one call. */
    private static final int WIDENED_BYTES = 256 << 10;

    /** Smaller sequential reads are served from so many bytes, since each check has a cost besides that of its bytes. */
    private static final int MOST_HELD_BYTES = 32 << 10;

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final FileBytes bytes;
    private final SumReader sums;

    // The checked chunks that sequential reads are served from. Guarded by the stream's lock.
    private ByteBuffer held = NOTHING;
    private long heldAt;

    VerifiedBytes(FileBytes bytes, SumReader sums) {
        this.bytes = bytes;
        this.sums = sums;
    }

    /** As {@link FileBytes#fill}. */
    int fill(long offset, ByteBuffer target, boolean positioned) throws IOException {
        int start = target.position();
        try {
            boolean more = true;
            while (more && target.hasRemaining()) {
                more = step(offset + target.position() - start, target, positioned);
            }
        } catch (IOException failure) {
            target.position(start);
            throw failure;
        }
        return target.position() - start;
    }

    /** Moves some bytes into the target. Returns false at the end of the file. */
    private boolean step(long offset, ByteBuffer target, boolean positioned) throws IOException {
        int chunk = sums.likelyChunkBytes();
        if (chunk == 0) {
            bytes.fill(offset, target, positioned);
            return false;
        }
        int skipped = (int) (offset % chunk);
        long first = offset - skipped;
        int wanted = target.remaining();
        if (!positioned && first >= heldAt && first - heldAt < held.limit()) {
            return copy(held, (int) (offset - heldAt), target);
        }
        boolean large = positioned ? wanted % chunk == 0 || wanted > WIDENED_BYTES : wanted >= MOST_HELD_BYTES;
        if (skipped == 0 && wanted >= chunk && large) {
            ByteBuffer span = target.slice(target.position(), wanted - wanted % chunk);
            if (!read(first, span, chunk, positioned)) {
                return true;
            }
            target.position(target.position() + span.limit());
            return isFull(span);
        }
        if (positioned) {
            long chunks = (Math.min((long) skipped + wanted, Math.max(chunk, WIDENED_BYTES)) + chunk - 1) / chunk;
            ByteBuffer span = ByteBuffer.allocate((int) (chunks * chunk));
            return !read(first, span, chunk, true) || copy(span, skipped, target);
        }
        long needed = Math.min((long) skipped + wanted, MOST_HELD_BYTES);
        // What is held grows while the caller reads on, so that a small file and a seek cost little.
        long ahead = first == heldAt + held.limit() ? Math.min(2L * held.limit(), MOST_HELD_BYTES) : 0;
        if (ahead > needed) {
            try {
                return !hold(first, ahead, chunk) || copy(held, skipped, target);
            } catch (IOException perhapsFurtherOn) {
                // The caller may never ask for the bytes that are at fault.
            }
        }
        return !hold(first, wanted >= MOST_HELD_BYTES ? 1 : needed, chunk) || copy(held, skipped, target);
    }

    private boolean hold(long first, long length, int chunk) throws IOException {
        int size = (int) ((length + chunk - 1) / chunk * chunk);
        ByteBuffer span = held.capacity() == size ? held.clear() : ByteBuffer.allocate(size);
        drop();
        boolean checked = read(first, span, chunk, false);
        held = checked ? span : NOTHING;
        heldAt = first;
        return checked;
    }

    /** Lets go of the held bytes. It needs the stream's lock. */
    void drop() {
        held = NOTHING;
    }

    /**
     * Reads and verifies whole chunks, and sets the span's limit to their end. The first read does not wait for the
     * header of the checksum file. So it returns false, and is to be repeated, if that names another size of chunk.
     */
    private boolean read(long first, ByteBuffer span, int chunk, boolean positioned) throws IOException {
        Failures.Call<SumReader.Window> window = sums.request(first, span.remaining(), chunk, positioned);
        bytes.fill(first, span, positioned);
        if (sums.chunkBytes() != chunk) {
            return false;
        }
        span.flip();
        sums.verify(window.make(), first, !isFull(span), span);
        return true;
    }

    /** Returns whether the file may have bytes after those that were copied. */
    private static boolean copy(ByteBuffer span, int skipped, ByteBuffer target) {
        int count = Math.min(target.remaining(), span.limit() - skipped);
        if (count > 0) {
            target.put(target.position(), span, skipped, count).position(target.position() + count);
        }
        return isFull(span);
    }

    private static boolean isFull(ByteBuffer span) {
        return span.limit() == span.capacity();
    }
}
