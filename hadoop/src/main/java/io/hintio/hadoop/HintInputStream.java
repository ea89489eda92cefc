package io.hintio.hadoop;

import io.hintio.ParallelFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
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

/** Hadoop's kinds of read on one file. Positioned and vectored reads of a large file run side by side. */
final class HintInputStream extends FSInputStream
        implements ByteBufferReadable,
                ByteBufferPositionedReadable,
                CanUnbuffer,
                StreamCapabilities,
                IOStatisticsSource {
    private static final Set<String> CAPABILITIES =
            Set.of(READBYTEBUFFER, PREADBYTEBUFFER, VECTOREDIO, UNBUFFER, IOSTATISTICS, IOSTATISTICS_CONTEXT);

    private final ParallelFile file;
    private final ReadBuffers buffers;
    private final FileSystem.Statistics totals;
    private final StreamCounters counters = StreamCounters.forReading();
    private final BackgroundCloses closes;
    private final Abandoned abandoned;
    private final AtomicInteger vectoredReads = new AtomicInteger();
    private volatile boolean closed;

    // Guarded by this.
    private long position;

    /**
     * Whether the last read delivered the last known byte. The next one then reports the end without a call, and only
     * a reader that tries again, because it follows a growing file, asks the storage.
     */
    private boolean justReachedEnd;

    HintInputStream(ReadBuffers buffers, FileSystem.Statistics totals, BackgroundCloses closes) {
        this.file = buffers.file();
        this.buffers = buffers;
        this.totals = totals;
        this.closes = closes;
        this.abandoned = new Abandoned(this, file);
    }

    @Override
    public synchronized int read() throws IOException {
        int value = buffers.peek(position);
        if (value >= 0) {
            advance(1);
            return value;
        }
        ByteBuffer one = ByteBuffer.allocate(1);
        return read(one) < 0 ? -1 : one.get(0) & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        validatePositionedReadArgs(0, bytes, offset, length);
        return read(ByteBuffer.wrap(bytes, offset, length));
    }

    /** Fills the target unless the file ends, since callers of local files have come to expect no short reads. */
    @Override
    public synchronized int read(ByteBuffer target) throws IOException {
        checkOpen();
        if (!target.hasRemaining()) {
            return 0;
        }
        if (justReachedEnd && position == buffers.knownSize()) {
            justReachedEnd = false;
            return -1;
        }
        int total = 0;
        int count;
        do {
            count = buffers.read(position, target);
            advance(count);
            total += count;
        } while (count > 0 && target.hasRemaining() && !justReachedEnd);
        return total == 0 ? -1 : total;
    }

    private void advance(int count) {
        position += count;
        justReachedEnd = count > 0 && position == buffers.knownSize();
        count(count);
    }

    @Override
    public int read(long offset, byte[] bytes, int from, int length) throws IOException {
        validatePositionedReadArgs(offset, bytes, from, length);
        return read(offset, ByteBuffer.wrap(bytes, from, length));
    }

    @Override
    public int read(long offset, ByteBuffer target) throws IOException {
        checkOpen();
        checkOffset(offset);
        if (!target.hasRemaining()) {
            return 0;
        }
        int count = buffers.isSmall() ? readBuffered(offset, target) : buffers.readUnbuffered(offset, target);
        count(count);
        return count == 0 ? -1 : count;
    }

    private synchronized int readBuffered(long offset, ByteBuffer target) throws IOException {
        checkOpen();
        return buffers.read(offset, target);
    }

    @Override
    public void readFully(long offset, ByteBuffer target) throws IOException {
        checkOffset(offset);
        for (long at = offset; target.hasRemaining(); ) {
            int count = read(at, target);
            if (count < 0) {
                throw new EOFException(
                        FSExceptionMessages.EOF_IN_READ_FULLY + " " + file.path() + " ends before " + at);
            }
            at += count;
        }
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
        if (buffers.isSmall()) {
            read.serveFrom(this);
        } else {
            // Hadoop keeps its totals by thread, and Spark credits a task with those of its own thread.
            count(read.length());
            vectoredReads.incrementAndGet();
            read.submitTo(file, vectoredReads::decrementAndGet);
        }
    }

    @Override
    public synchronized void seek(long offset) throws IOException {
        checkOpen();
        if (offset < 0) {
            throw new EOFException(FSExceptionMessages.NEGATIVE_SEEK + ": " + offset);
        }
        if (offset > buffers.knownSize() && offset > buffers.measure()) {
            throw new EOFException(FSExceptionMessages.CANNOT_SEEK_PAST_EOF + ": " + offset + " in " + file.path());
        }
        position = offset;
        justReachedEnd = false;
    }

    @Override
    public synchronized long skip(long count) throws IOException {
        checkOpen();
        if (count <= 0) {
            return 0;
        }
        long size = count <= buffers.knownSize() - position ? buffers.knownSize() : buffers.measure();
        long skipped = Math.min(count, size - position);
        seek(position + skipped);
        return skipped;
    }

    @Override
    public synchronized long getPos() {
        return position;
    }

    @Override
    public synchronized int available() throws IOException {
        checkOpen();
        long size = position < buffers.knownSize() ? buffers.knownSize() : buffers.measure();
        return (int) Math.min(Integer.MAX_VALUE, size - position);
    }

    @Override
    public boolean seekToNewSource(long offset) {
        return false;
    }

    @Override
    public synchronized void unbuffer() {
        buffers.release();
    }

    @Override
    public boolean hasCapability(String capability) {
        return CAPABILITIES.contains(capability.toLowerCase(Locale.ROOT));
    }

    @Override
    public IOStatistics getIOStatistics() {
        return counters.statistics();
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        buffers.release();
        counters.close();
        abandoned.dismiss();
        if (vectoredReads.get() == 0) {
            closes.close(file);
        } else {
            // The caller may free the buffers of a vectored read as soon as this returns.
            Blocking.finish(file.close());
        }
    }

    private void count(long bytes) {
        totals.incrementBytesRead(bytes);
        counters.moved(bytes);
    }

    private void checkOpen() throws IOException {
        if (closed) {
            throw new IOException(file.path() + ": " + FSExceptionMessages.STREAM_IS_CLOSED);
        }
    }

    private static void checkOffset(long offset) throws EOFException {
        if (offset < 0) {
            throw new EOFException("the position " + offset + " is negative");
        }
    }
}
