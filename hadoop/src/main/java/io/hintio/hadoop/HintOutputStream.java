package io.hintio.hadoop;

import io.hintio.BlockingFile;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsSource;
import org.jspecify.annotations.Nullable;

/** Hadoop's writes, flushes and syncs on one file, and on its checksum file if it gets one. */
final class HintOutputStream extends OutputStream implements Syncable, StreamCapabilities, IOStatisticsSource {
    @SuppressWarnings("deprecation") // callers still probe for HFLUSH
    private static final Set<String> CAPABILITIES = Set.of(HFLUSH, HSYNC, IOSTATISTICS, IOSTATISTICS_CONTEXT);

    private final BlockingFile file;
    private final @Nullable SumWriter sums;
    private final boolean syncsAtClose;
    private final StreamCounters counters = StreamCounters.forWriting();

    // Guarded by this.
    private final ByteBuffer oneByte = ByteBuffer.allocate(1);
    private long written;
    private boolean flushed;
    private boolean closed;

    HintOutputStream(BlockingFile file, @Nullable SumWriter sums, boolean syncsAtClose) {
        this.file = file;
        this.sums = sums;
        this.syncsAtClose = syncsAtClose;
    }

    long sizeAtOpen() {
        return file.sizeAtOpen();
    }

    @Override
    public synchronized void write(int value) throws IOException {
        write(oneByte.clear().put(0, (byte) value));
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, from, length));
    }

    private void write(ByteBuffer source) throws IOException {
        checkOpen();
        int start = source.position();
        int length = source.remaining();
        try {
            file.write(written, source);
        } catch (HintIOException failure) {
            throw Failures.of(failure);
        }
        written += length;
        counters.moved(length);
        if (sums != null) {
            sums.add(source.position(start));
        }
    }

    /**
     * As {@link #hflush}, but does nothing after a close, because streams that wrap this one may still flush it then.
     */
    @Override
    public synchronized void flush() throws IOException {
        if (!closed) {
            hflush();
        }
    }

    @Override
    public synchronized void hflush() throws IOException {
        checkOpen();
        flushed = true;
        Failures.run(file::flush);
        if (sums != null) {
            sums.awaitCreation();
        }
    }

    @Override
    public synchronized void hsync() throws IOException {
        checkOpen();
        flushed = true;
        if (sums == null) {
            Failures.run(file::sync);
        } else {
            SideBySide.both(file.isLocal(), () -> Failures.run(file::sync), sums::syncCreation);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        counters.close();
        if (sums == null) {
            closeData();
            return;
        }
        if (flushed) {
            // Someone may be reading along, and must not find the sums before their bytes. The close reports a failure.
            Failures.attempt(file::flush);
        }
        SideBySide.both(file.isLocal(), this::closeData, () -> sums.close(syncsAtClose));
    }

    private void closeData() throws IOException {
        try (file) {
            if (syncsAtClose) {
                file.sync();
            }
        } catch (HintIOException failure) {
            throw Failures.of(failure);
        }
    }

    @Override
    public boolean hasCapability(String capability) {
        return CAPABILITIES.contains(capability.toLowerCase(Locale.ROOT));
    }

    @Override
    public IOStatistics getIOStatistics() {
        return counters;
    }

    private void checkOpen() throws IOException {
        if (closed) {
            throw new IOException(file.path() + ": " + FSExceptionMessages.STREAM_IS_CLOSED);
        }
    }
}
