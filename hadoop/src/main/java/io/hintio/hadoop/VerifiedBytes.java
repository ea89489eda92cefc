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

    private final FileBytes bytes;
    private final SumReader sums;

    // The chunk in which the last sequential read ended. Guarded by the stream's lock.
    private ByteBuffer held = ByteBuffer.allocate(0);
    private long heldAt = -1;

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
        if (skipped == 0 && wanted >= chunk && (!positioned || wanted % chunk == 0 || wanted > WIDENED_BYTES)) {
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
        return !hold(first, chunk) || copy(held, skipped, target);
    }

    private boolean hold(long first, int chunk) throws IOException {
        if (heldAt != first) {
            heldAt = -1;
            held = held.capacity() == chunk ? held.clear() : ByteBuffer.allocate(chunk);
            if (!read(first, held, chunk, false)) {
                return false;
            }
            heldAt = first;
        }
        return true;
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
