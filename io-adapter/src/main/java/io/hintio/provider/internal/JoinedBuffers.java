package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/** Makes a scattering read or a gathering write with few calls, by copying its parts through one buffer. */
final class JoinedBuffers {
    private static final int BATCH_BYTES = 4 << 20;

    /** The most that Linux moves in one call. */
    private static final int MAX_CALL_BYTES = 0x7fff_f000;

    /** One call on the joined buffer, which gives its count and moves the parts past those bytes. */
    private interface Batch {
        int move(ByteBuffer joined) throws IOException;
    }

    private JoinedBuffers() {}

    static long read(ReadableByteChannel channel, List<ByteBuffer> targets) throws IOException {
        if (targets.stream().anyMatch(ByteBuffer::isReadOnly)) {
            throw new IllegalArgumentException("a buffer is read-only");
        }
        return inBatches(targets, BATCH_BYTES, joined -> {
            int count = channel.read(joined);
            joined.flip();
            for (ByteBuffer target : targets) {
                int length = Math.min(target.remaining(), joined.remaining());
                target.put(joined.slice(joined.position(), length));
                joined.position(joined.position() + length);
            }
            return count;
        });
    }

    /** An append is one call, so that no other appender's bytes come between its parts. */
    static long write(WritableByteChannel channel, List<ByteBuffer> sources, boolean append) throws IOException {
        return inBatches(sources, append ? MAX_CALL_BYTES : BATCH_BYTES, joined -> {
            for (ByteBuffer source : sources) {
                joined.put(source.slice(source.position(), Math.min(source.remaining(), joined.remaining())));
            }
            int count = channel.write(joined.flip());
            int left = count;
            for (ByteBuffer source : sources) {
                int length = Math.min(source.remaining(), left);
                source.position(source.position() + length);
                left -= length;
            }
            return count;
        });
    }

    private static long inBatches(List<ByteBuffer> parts, int batchBytes, Batch batch) throws IOException {
        long total = parts.stream().mapToLong(ByteBuffer::remaining).sum();
        int size = (int) Math.min(total, batchBytes);
        if (size > BATCH_BYTES) {
            return through(ByteBuffer.allocateDirect(size), total, batch);
        }
        try (SpareBuffer spare = new SpareBuffer(size)) {
            return through(spare.bytes, total, batch);
        }
    }

    private static long through(ByteBuffer joined, long total, Batch batch) throws IOException {
        int size = joined.capacity();
        long done = batch.move(joined);
        try {
            for (long count = done; count == size && done < total; done += count) {
                count = Math.max(0, batch.move(joined.clear().limit((int) Math.min(size, total - done))));
            }
        } catch (IOException metAgainByTheNextCall) {
            // The caller must learn how far the parts have moved.
        }
        return done;
    }
}
