package io.hintio.hadoop;

import io.hintio.BlockingFile;
import io.hintio.hadoop.internal.Failures;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.ByteBufferPositionedReadable;
import org.apache.hadoop.fs.ByteBufferReadable;
import org.apache.hadoop.fs.CanUnbuffer;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsSource;
import org.jspecify.annotations.Nullable;

/** Hadoop's kinds of read on one file. Positioned and vectored reads run side by side. */
final class HintInputStream extends FSInputStream
        implements ByteBufferReadable,
                ByteBufferPositionedReadable,
                CanUnbuffer,
                StreamCapabilities,
                IOStatisticsSource {
    /**
     * In a file of up to this size, a vectored read takes its ranges one by one. That is faster than a batch, because
     * the first read fetches the whole file from a server.
     */
    private static final int SMALL_FILE_BYTES = 1 << 20;

    private static final int SKIPPED_AT_A_TIME = 8 << 10;

    /** Hadoop has had two names for vectored reads. */
    private static final Set<String> CAPABILITIES = Set.of(
            READBYTEBUFFER, PREADBYTEBUFFER, VECTOREDIO, "readvectored", UNBUFFER, IOSTATISTICS, IOSTATISTICS_CONTEXT);

    /** Where a stream may be moved to. Hadoop's two local file systems differ in this. */
    enum Seeks {
        ANYWHERE,
        WITHIN_THE_FILE
    }

    private final BlockingFile file;
    private final Seeks seeks;
    private final FileBytes bytes;
    private final @Nullable SumReader sums;
    private final @Nullable VerifiedBytes verified;
    private final FileSystem.Statistics totals;
    private final StreamCounters counters = StreamCounters.forReading();
    private final AtomicBoolean closed = new AtomicBoolean();

    // Guarded by this.
    private final ByteBuffer oneByte = ByteBuffer.allocate(1);
    private long position;
    private long knownSize;

    /** Without {@code sums} nothing is verified. */
    HintInputStream(FileBytes bytes, @Nullable SumReader sums, Seeks seeks, FileSystem.Statistics totals) {
        this.file = bytes.file();
        this.bytes = bytes;
        this.sums = sums;
        this.verified = sums == null ? null : new VerifiedBytes(bytes, sums);
        this.seeks = seeks;
        this.totals = totals;
        this.knownSize = file.sizeAtOpen();
    }

    @Override
    public synchronized int read() throws IOException {
        return read(oneByte.clear()) < 0 ? -1 : oneByte.get(0) & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return read(ByteBuffer.wrap(target, offset, length));
    }

    @Override
    public synchronized int read(ByteBuffer target) throws IOException {
        checkOpen();
        if (!target.hasRemaining()) {
            return 0;
        }
        int total = fill(position, target, false);
        position += total;
        knownSize = total > 0 ? Math.max(knownSize, position) : Math.min(knownSize, position);
        return total == 0 ? -1 : total;
    }

    private int fill(long offset, ByteBuffer target, boolean positioned) throws IOException {
        int total =
                verified != null ? verified.fill(offset, target, positioned) : bytes.fill(offset, target, positioned);
        count(total);
        return total;
    }

    @Override
    public int read(long offset, byte[] target, int from, int length) throws IOException {
        validatePositionedReadArgs(offset, target, from, length);
        return read(offset, ByteBuffer.wrap(target, from, length));
    }

    @Override
    public int read(long offset, ByteBuffer target) throws IOException {
        checkOpen();
        checkOffset(offset);
        if (!target.hasRemaining()) {
            return 0;
        }
        int total = fill(offset, target, true);
        return total == 0 ? -1 : total;
    }

    @Override
    public void readFully(long offset, ByteBuffer target) throws IOException {
        checkOffset(offset);
        ByteBuffer rest = target.duplicate();
        for (long at = offset; rest.hasRemaining(); ) {
            int count = read(at, rest);
            if (count < 0) {
                throw new EOFException(FSExceptionMessages.EOF_IN_READ_FULLY + " " + name() + " ends before " + at);
            }
            at += count;
        }
        target.position(target.limit());
    }

    @Override
    public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate) throws IOException {
        readVectored(ranges, allocate, unreleased -> {});
    }

    @Override
    public void readVectored(
            List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate, Consumer<ByteBuffer> release)
            throws IOException {
        checkOpen();
        VectoredRead read = new VectoredRead(ranges, allocate, release);
        if (file.sizeAtOpen() <= SMALL_FILE_BYTES) {
            read.serveFrom(this);
        } else {
            // Count the bytes now, on the caller's thread. Hadoop keeps its totals by thread, and Spark credits a task
            // only with the bytes that the task's own thread has counted.
            count(read.length());
            read.submitTo(file.file(), sums);
        }
    }

    @Override
    public synchronized void seek(long offset) throws IOException {
        checkOpen();
        if (offset < 0) {
            throw new EOFException(FSExceptionMessages.NEGATIVE_SEEK + ": " + offset);
        }
        if (file.isPipe() && offset != position) {
            throw new IOException(name() + " is a pipe, in which nobody can seek");
        }
        if (seeks == Seeks.WITHIN_THE_FILE && offset > sizeIfBelow(offset)) {
            throw new EOFException(FSExceptionMessages.CANNOT_SEEK_PAST_EOF + ": " + offset + " in " + name());
        }
        position = offset;
    }

    @Override
    public synchronized long skip(long count) throws IOException {
        checkOpen();
        if (count <= 0) {
            return 0;
        }
        if (file.isPipe()) {
            return Math.max(0, read(ByteBuffer.allocate((int) Math.min(count, SKIPPED_AT_A_TIME))));
        }
        long goal = position + Math.min(count, Long.MAX_VALUE - position);
        long reached = seeks == Seeks.ANYWHERE ? goal : Math.max(position, Math.min(goal, sizeIfBelow(goal)));
        long skipped = reached - position;
        position = reached;
        return skipped;
    }

    @Override
    public synchronized long getPos() {
        return position;
    }

    @Override
    public synchronized int available() throws IOException {
        checkOpen();
        long size = sizeIfBelow(file.isLocal() ? Long.MAX_VALUE : position + 1);
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, size - position));
    }

    /** Returns the file's size. It asks the storage only if the offset lies past the size that it already knows. */
    private long sizeIfBelow(long offset) throws IOException {
        if (knownSize < offset && !file.isPipe()) {
            knownSize = bytes.size();
        }
        return knownSize;
    }

    @Override
    public boolean seekToNewSource(long offset) {
        return false;
    }

    @Override
    public synchronized void unbuffer() {
        if (verified != null) {
            verified.drop();
        }
        file.dropBuffers();
    }

    @Override
    public boolean hasCapability(String capability) {
        return CAPABILITIES.contains(capability.toLowerCase(Locale.ROOT));
    }

    @Override
    public IOStatistics getIOStatistics() {
        return counters;
    }

    /**
     * Returns once the descriptor is closed: on NFS, deleting a file that is still open leaves an entry behind. It takes
     * no lock, so that it can end another thread's read from a silent pipe.
     */
    @Override
    public void close() throws IOException {
        if (!closed.getAndSet(true)) {
            counters.close();
        }
        try {
            Failures.run(file::close);
        } finally {
            if (sums != null) {
                sums.close();
            }
        }
    }

    private void count(long bytes) {
        totals.incrementBytesRead(bytes);
        counters.moved(bytes);
    }

    private String name() {
        return file.path();
    }

    private void checkOpen() throws IOException {
        if (closed.get()) {
            throw new IOException(name() + ": " + FSExceptionMessages.STREAM_IS_CLOSED);
        }
    }

    private static void checkOffset(long offset) throws EOFException {
        if (offset < 0) {
            throw new EOFException("the position " + offset + " is negative");
        }
    }
}
