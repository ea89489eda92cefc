package io.hintio.hadoop;

import io.hintio.ParallelFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsSource;

/**
 * Fills one buffer while the one before it is written. Only one write is in flight, so that a reader or a crash sees a
 * prefix of the data and never a hole. After a failure every call fails.
 */
final class HintOutputStream extends OutputStream implements Syncable, StreamCapabilities, IOStatisticsSource {
    private static final int FIRST_BYTES = 8 << 10;
    private static final int GROWTH = 8;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    @SuppressWarnings("deprecation") // callers still probe for HFLUSH
    private static final Set<String> CAPABILITIES = Set.of(HFLUSH, HSYNC, IOSTATISTICS, IOSTATISTICS_CONTEXT);

    private final ParallelFile file;
    private final int maxBytes;
    private final boolean syncsAtClose;
    private final StreamCounters counters = StreamCounters.forWriting();
    private final Abandoned abandoned;

    // Guarded by this.
    private ByteBuffer filling = NOTHING;
    private ByteBuffer sent = NOTHING;
    private CompletableFuture<Long> lastWrite = CompletableFuture.completedFuture(0L);
    private long offset;
    private boolean closed;

    HintOutputStream(ParallelFile file, long offset, boolean syncsAtClose) {
        this.file = file;
        this.offset = offset;
        this.syncsAtClose = syncsAtClose;
        this.maxBytes = Integer.parseInt(
                file.hints().get("ind_wr_buffer_size").orElseThrow().value());
        this.abandoned = new Abandoned(this, file);
    }

    @Override
    public synchronized void write(int value) throws IOException {
        makeRoom(1);
        filling.put((byte) value);
        counters.moved(1);
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) throws IOException {
        Objects.checkFromIndexSize(from, length, bytes.length);
        for (int done = 0; done < length; ) {
            makeRoom(length - done);
            int count = Math.min(length - done, filling.remaining());
            filling.put(bytes, from + done, count);
            done += count;
        }
        counters.moved(length);
    }

    private void makeRoom(int wanted) throws IOException {
        checkOpen();
        if (lastWrite.isCompletedExceptionally()) {
            Blocking.await(lastWrite);
        }
        if (filling.position() == maxBytes) {
            send();
        }
        if (!filling.hasRemaining()) {
            // A small file never needs the full size.
            long size = Math.max((long) filling.capacity() * GROWTH, (long) filling.position() + wanted);
            size = Math.max(size, Math.max(FIRST_BYTES, sent.capacity()));
            filling = ByteBuffer.allocate((int) Math.min(size, maxBytes)).put(filling.flip());
        }
    }

    private void send() throws IOException {
        Blocking.await(lastWrite);
        int length = filling.position();
        if (length > 0) {
            ByteBuffer full = filling;
            lastWrite = Blocking.start(file.write(offset, full.slice(0, length)));
            offset += length;
            filling = sent.clear();
            sent = full;
        }
    }

    private void drain() throws IOException {
        send();
        Blocking.await(lastWrite);
    }

    /** As {@link #hflush}, but harmless after a close, since wrapping streams flush then. */
    @Override
    public synchronized void flush() throws IOException {
        if (!closed) {
            drain();
        }
    }

    @Override
    public synchronized void hflush() throws IOException {
        checkOpen();
        drain();
    }

    @Override
    public synchronized void hsync() throws IOException {
        hflush();
        Blocking.finish(file.sync());
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        Closeable closing = this::closeFile;
        try (closing) {
            if (syncsAtClose) {
                hsync();
            } else {
                drain();
            }
        }
    }

    private void closeFile() throws IOException {
        closed = true;
        filling = NOTHING;
        sent = NOTHING;
        counters.close();
        Blocking.finish(file.close().doOnSubscribe(begun -> abandoned.dismiss()));
    }

    @Override
    public boolean hasCapability(String capability) {
        return CAPABILITIES.contains(capability.toLowerCase(Locale.ROOT));
    }

    @Override
    public IOStatistics getIOStatistics() {
        return counters.statistics();
    }

    private void checkOpen() throws IOException {
        if (closed) {
            throw new IOException(file.path() + ": " + FSExceptionMessages.STREAM_IS_CLOSED);
        }
    }
}
