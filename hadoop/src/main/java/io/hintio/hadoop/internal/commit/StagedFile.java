package io.hintio.hadoop.internal.commit;

import io.hintio.Reservation;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;
import org.jspecify.annotations.Nullable;

/**
 * One file of an attempt. Its bytes gather in memory, and after the close another thread creates, writes and closes the
 * real file. A file that outgrows its memory is created by the task itself, and from then on has the file system's
 * own buffers.
 */
final class StagedFile extends OutputStream implements Syncable, StreamCapabilities {
    /** Beside the time that more bytes take to make, a create no longer matters. */
    private static final int MAX_GATHERED_BYTES = 4 << 20;

    private static final int SMALLEST_CHUNK_BYTES = 8 << 10;
    private static final int LARGEST_CHUNK_BYTES = 256 << 10;

    final Path name;
    final Path place;
    final boolean hasChecksum;
    private final Behind behind;
    private final Failures.Call<OutputStream> opener;
    private final Reservation memory;

    // Guarded by this until the close, and then the finishing thread's alone.
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private @Nullable OutputStream real;

    // Guarded by this.
    private long length;
    private SideBySide.@Nullable Started<Boolean> finished;

    /**
     * Makes no call to the storage.
     *
     * @param name what the task calls it
     * @param place where {@code opener} creates it
     */
    StagedFile(
            Path name,
            Path place,
            boolean hasChecksum,
            Failures.Call<OutputStream> opener,
            Behind behind,
            Reservation memory) {
        this.name = name;
        this.place = place;
        this.hasChecksum = hasChecksum;
        this.opener = opener;
        this.behind = behind;
        this.memory = memory;
    }

    @Override
    public synchronized void write(int value) throws IOException {
        checkOpen();
        ByteBuffer room = room(1);
        if (room == null) {
            behind.here(() -> opened().write(value));
        } else {
            room.put((byte) value);
        }
        length++;
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int count) throws IOException {
        Objects.checkFromIndexSize(from, count, bytes.length);
        checkOpen();
        for (int done = 0; done < count; ) {
            int at = from + done;
            int left = count - done;
            ByteBuffer room = room(left);
            int taken = room == null ? left : Math.min(left, room.remaining());
            if (room == null) {
                behind.here(() -> opened().write(bytes, at, left));
            } else {
                room.put(bytes, at, taken);
            }
            done += taken;
            length += taken;
        }
    }

    /** A chunk that can take at least one byte, or null if the bytes must go to the real file. */
    private @Nullable ByteBuffer room(int wantedBytes) {
        if (real != null || length + wantedBytes > MAX_GATHERED_BYTES) {
            return null;
        }
        if (chunks.isEmpty() || !chunks.get(chunks.size() - 1).hasRemaining()) {
            int size = (int) Math.min(LARGEST_CHUNK_BYTES, Math.max(SMALLEST_CHUNK_BYTES, length + wantedBytes));
            if (!memory.tryAdd(size)) {
                return null;
            }
            chunks.add(ByteBuffer.allocate(size));
        }
        return chunks.get(chunks.size() - 1);
    }

    private OutputStream opened() throws IOException {
        OutputStream out = real;
        if (out == null) {
            out = opener.make();
            real = out;
            for (ByteBuffer chunk : chunks) {
                out.write(chunk.array(), chunk.arrayOffset(), chunk.position());
            }
            dropChunks();
        }
        return out;
    }

    private void dropChunks() {
        chunks.clear();
        memory.close();
    }

    /** Does nothing: only the attempt itself may read the file, and its reads do not depend on this. */
    @Override
    public void flush() {}

    @Override
    public synchronized void hflush() throws IOException {
        checkOpen();
        behind.here(() -> ((Syncable) opened()).hflush());
    }

    @Override
    public synchronized void hsync() throws IOException {
        checkOpen();
        behind.here(() -> ((Syncable) opened()).hsync());
    }

    @Override
    @SuppressWarnings("deprecation") // callers still probe for HFLUSH
    public boolean hasCapability(String capability) {
        return List.of(HFLUSH, HSYNC).contains(capability.toLowerCase(Locale.ROOT));
    }

    @Override
    public synchronized void close() throws IOException {
        if (finished == null) {
            finishLater();
            behind.check();
        }
    }

    /** Closes the file, and leaves a failure for the attempt to report. */
    synchronized SideBySide.Started<Boolean> finishLater() {
        if (finished == null) {
            finished = behind.later(this::finish);
        }
        return finished;
    }

    @SuppressWarnings("try") // the stream is only closed
    private void finish() throws IOException {
        try (Closeable closer = this::closeReal) {
            if (!behind.hasFailed()) {
                opened();
            }
        }
    }

    private void closeReal() throws IOException {
        dropChunks();
        OutputStream out = real;
        real = null;
        if (out != null) {
            out.close();
        }
    }

    /** Returns once the real file has all the bytes so far. */
    synchronized void reachStorage() throws IOException {
        if (finished == null) {
            hflush();
        } else {
            finished.await();
            behind.check();
        }
    }

    synchronized boolean isOpen() {
        return finished == null;
    }

    synchronized long length() {
        return length;
    }

    private void checkOpen() throws IOException {
        behind.check();
        if (finished != null) {
            throw new IOException(name + ": " + FSExceptionMessages.STREAM_IS_CLOSED);
        }
    }
}
