package io.hintio.hadoop;

import io.hintio.BlockingFile;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.ChecksumException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads one file's checksum file. A small one is read whole and closed at once, and a large one a window at a time. On
 * a server those reads run beside the data's. Any threads may share it.
 */
final class SumReader {
    private static final Logger LOG = LoggerFactory.getLogger(SumReader.class);

    /** With the usual chunks, this covers 8 MiB of data. */
    private static final int WINDOW_BYTES = 64 << 10;

    /** For a caller that jumps about, and would use little of a large window. */
    private static final int SMALL_WINDOW_BYTES = 4 << 10;

    /** A larger size in the header is damage, and a reader would run out of memory by believing it. */
    private static final int MAX_CHUNK_BYTES = 64 << 20;

    private static final int UNKNOWN = -1;

    private final BlockingFile file;
    private final Path data;
    private final boolean local;
    private final SideBySide.Started<?> firstRead;

    /** Completes once the first read has the header or has failed, which is before it closes the file. */
    private final CompletableFuture<Void> headerTried = new CompletableFuture<>();

    private volatile Window window = new Window(0, ByteBuffer.allocate(0), false);
    private volatile int chunkBytes = UNKNOWN;

    /** The checksum file's bytes from an offset on. {@code last} says that it has no more. */
    record Window(long offset, ByteBuffer bytes, boolean last) {
        boolean covers(long from, long to) {
            return from >= offset && (last || to <= offset + bytes.limit());
        }

        boolean has(long chunk) {
            return SumFormat.offsetOf(chunk + 1) <= offset + bytes.limit();
        }

        int sumOf(long chunk) {
            return bytes.getInt((int) (SumFormat.offsetOf(chunk) - offset));
        }
    }

    /** Takes over the open file, and starts to read it. */
    SumReader(BlockingFile file, Path data, boolean local) {
        this.file = file;
        this.data = data;
        this.local = local;
        this.firstRead = SideBySide.start(local, () -> {
            try {
                return readHeader();
            } finally {
                headerTried.complete(null);
            }
        });
    }

    /** The size of a chunk, or 0 if there is nothing to verify by. */
    int chunkBytes() throws IOException {
        if (chunkBytes == UNKNOWN) {
            headerTried.join();
        }
        // A read that failed is made again, and reports its own failure.
        return chunkBytes == UNKNOWN ? readHeader() : chunkBytes;
    }

    /** As {@link #chunkBytes}, but it guesses where it would have to wait. */
    int likelyChunkBytes() {
        int known = chunkBytes;
        return known == UNKNOWN ? SumFormat.USUAL_CHUNK_BYTES : known;
    }

    private synchronized int readHeader() throws IOException {
        if (chunkBytes != UNKNOWN) {
            return chunkBytes;
        }
        boolean whole = file.sizeAtOpen() <= WINDOW_BYTES;
        ByteBuffer bytes = read(0, whole ? (int) file.sizeAtOpen() : SMALL_WINDOW_BYTES).bytes;
        int size = chunkBytesIn(bytes);
        window = new Window(0, bytes, whole);
        chunkBytes = size;
        headerTried.complete(null);
        if (whole || size == 0) {
            Failures.run(file::close);
        }
        return size;
    }

    private int chunkBytesIn(ByteBuffer head) throws ChecksumException {
        if (head.limit() < SumFormat.HEADER_BYTES || head.getInt(0) != SumFormat.MAGIC) {
            boolean unfinished = head.limit() == 0 || (head.limit() >= SumFormat.HEADER_BYTES && head.getLong(0) == 0);
            if (!unfinished) {
                LOG.warn("{} is read unverified, because {} is no checksum file", data, file.path());
            }
            return 0;
        }
        int size = head.getInt(Integer.BYTES);
        if (size <= 0 || size > MAX_CHUNK_BYTES) {
            throw new ChecksumException(
                    "Checksum error: " + file.path() + " is damaged; it names chunks of " + size + " bytes", 0);
        }
        return size;
    }

    /**
     * Starts to fetch the sums for this part of the data, unless they are at hand. Make the returned call only once
     * {@link #chunkBytes} has confirmed the size.
     */
    Failures.Call<Window> request(long offset, int length, int chunk, boolean positioned) {
        long from = SumFormat.offsetOf(offset / chunk);
        long to = from + SumFormat.SUM_BYTES * (((long) length + chunk - 1) / chunk);
        Failures.Call<Window> fetch = () -> fetch(from, to, positioned ? SMALL_WINDOW_BYTES : WINDOW_BYTES);
        return chunkBytes == UNKNOWN || window.covers(from, to) ? fetch : SideBySide.start(local, fetch)::join;
    }

    private Window fetch(long from, long to, int atLeast) throws IOException {
        Window found = window;
        if (!found.covers(from, to)) {
            found = read(from, Math.toIntExact(Math.max(atLeast, to - from)));
            if (found.bytes.capacity() <= WINDOW_BYTES) {
                window = found;
            }
        }
        return found;
    }

    private Window read(long offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        Failures.run(() -> {
            int count = 1;
            while (count > 0 && bytes.hasRemaining()) {
                count = file.readAt(offset + bytes.position(), bytes);
            }
        });
        return new Window(offset, bytes.flip(), bytes.limit() < length);
    }

    /** The window that is in memory, if it has all of these bytes. */
    @Nullable
    Window atHand(long from, long to) {
        Window held = window;
        return held.covers(from, to) ? held : null;
    }

    /** The checksum file, for a batch of windows that are not {@linkplain #atHand at hand}. */
    BlockingFile file() {
        return file;
    }

    /**
     * Throws unless the sums are those of these bytes.
     *
     * @param offset where the bytes start in the data, at the start of a chunk
     * @param ended whether the data had no more bytes to give
     * @param pieces the bytes, which this consumes
     */
    void verify(Window sums, long offset, boolean ended, ByteBuffer... pieces) throws ChecksumException {
        Comparison comparison = new Comparison(sums, offset / chunkBytes);
        SumFormat.Summer summer = new SumFormat.Summer(chunkBytes, comparison::take);
        for (ByteBuffer piece : pieces) {
            summer.add(piece);
        }
        summer.endChunk();
        if (comparison.firstWrong >= 0) {
            long at = comparison.firstWrong * chunkBytes;
            throw new ChecksumException("Checksum error: " + data + " at " + at + " does not match " + file.path(), at);
        }
        if (ended && sums.has(comparison.next)) {
            long at = comparison.next * chunkBytes;
            throw new ChecksumException(
                    "Checksum error: " + data + " has no bytes at " + at + ", but " + file.path() + " has their sum",
                    at);
        }
    }

    private static final class Comparison {
        private final Window sums;
        long next;
        long firstWrong = -1;

        Comparison(Window sums, long first) {
            this.sums = sums;
            this.next = first;
        }

        void take(int sum) {
            if (firstWrong < 0 && !(sums.has(next) && sums.sumOf(next) == sum)) {
                firstWrong = next;
            }
            next++;
        }
    }

    void close() throws IOException {
        firstRead.await();
        Failures.run(file::close);
    }
}
