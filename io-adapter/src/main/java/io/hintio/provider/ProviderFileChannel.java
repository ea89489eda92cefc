package io.hintio.provider;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link FileChannel} on a {@link ChannelFile}. It adds the position and the JDK's checks of arguments. */
final class ProviderFileChannel extends FileChannel {
    private static final int TRANSFER_BYTES = 256 << 10;

    private final ChannelFile file;
    private final boolean interruptible;
    private final Object cursorLock = new Object();

    /** Guarded by {@link #cursorLock}. */
    private long cursor;

    ProviderFileChannel(ChannelFile file, boolean interruptible) {
        this.file = file;
        this.interruptible = interruptible;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        requireUsable();
        requireReadable(target);
        synchronized (cursorLock) {
            int count = file.read(cursor, target, true);
            cursor += count;
            return countOrEnd(count, target);
        }
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, targets.length);
        requireUsable();
        file.requireReadable();
        synchronized (cursorLock) {
            long total = 0;
            for (int i = offset; i < offset + length; i++) {
                int count = read(targets[i]);
                if (count < 0) {
                    return total == 0 ? -1 : total;
                }
                total += count;
                if (targets[i].hasRemaining() || (total > 0 && file.isPipe())) {
                    break;
                }
            }
            return total;
        }
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        requireNotNegative("position", position);
        requireUsable();
        requireReadable(target);
        requireSeekable();
        return countOrEnd(file.read(position, target, false), target);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        requireUsable();
        file.requireWritable();
        synchronized (cursorLock) {
            int count = file.write(cursor, source);
            cursor += count;
            return count;
        }
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, sources.length);
        requireUsable();
        file.requireWritable();
        ByteBuffer[] parts = Arrays.copyOfRange(sources, offset, offset + length);
        long total = Arrays.stream(parts).mapToLong(ByteBuffer::remaining).sum();
        synchronized (cursorLock) {
            if (file.options.append && total < Integer.MAX_VALUE) {
                appendAsOne(parts, (int) total);
            } else {
                for (ByteBuffer part : parts) {
                    write(part);
                }
            }
        }
        return total;
    }

    /** Appends the parts in one write, so that no other appender's bytes come between them, as with {@code writev}. */
    private void appendAsOne(ByteBuffer[] parts, int total) throws IOException {
        ByteBuffer joined = ByteBuffer.allocate(total);
        Arrays.stream(parts).forEach(joined::put);
        write(joined.flip());
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        requireNotNegative("position", position);
        requireUsable();
        file.requireWritable();
        requireSeekable();
        return file.write(position, source);
    }

    @Override
    public long position() throws IOException {
        requireUsable();
        requireSeekable();
        synchronized (cursorLock) {
            return file.options.append ? file.size() : cursor;
        }
    }

    @Override
    public FileChannel position(long position) throws IOException {
        requireUsable();
        requireNotNegative("position", position);
        requireSeekable();
        synchronized (cursorLock) {
            cursor = position;
        }
        return this;
    }

    @Override
    public long size() throws IOException {
        requireUsable();
        return file.isPipe() ? 0 : file.size();
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        requireUsable();
        requireNotNegative("size", size);
        file.requireWritable();
        requireSeekable();
        synchronized (cursorLock) {
            file.truncate(size);
            cursor = Math.min(cursor, size);
        }
        return this;
    }

    @Override
    public void force(boolean metadata) throws IOException {
        requireUsable();
        file.force();
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        requireUsable();
        if (!target.isOpen()) {
            throw new ClosedChannelException();
        }
        file.requireReadable();
        if (target instanceof ProviderFileChannel own) {
            own.file.requireWritable();
        }
        requireNotNegative("position", position);
        requireNotNegative("count", count);
        long wanted = Math.min(count, Math.max(0, size() - position));
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(wanted, TRANSFER_BYTES));
        long done = 0;
        while (done < wanted && read(upTo(wanted - done, buffer), position + done) > 0) {
            done += target.write(buffer.flip());
            if (buffer.hasRemaining()) {
                // The target is a non-blocking channel, and has no room for more.
                break;
            }
        }
        return done;
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        requireUsable();
        if (!source.isOpen()) {
            throw new ClosedChannelException();
        }
        file.requireWritable();
        requireNotNegative("position", position);
        requireNotNegative("count", count);
        if (position > 0 && position > size()) {
            return 0;
        }
        // If the source is this same file, stop at its present end. Otherwise each write could give the source more to
        // read, and the transfer would never end.
        long wanted = count;
        if (source instanceof ProviderFileChannel own) {
            own.file.requireReadable();
            wanted =
                    own.file.shared.equals(file.shared) ? Math.min(count, Math.max(0, size() - own.position())) : count;
        }
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(wanted, TRANSFER_BYTES));
        long done = 0;
        while (done < wanted && source.read(upTo(wanted - done, buffer)) > 0) {
            done += write(buffer.flip(), position + done);
        }
        return done;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        requireUsable();
        requireNonNull(mode);
        requireNotNegative("position", position);
        requireNotNegative("size", size);
        if (!mode.equals(MapMode.READ_ONLY)) {
            file.requireWritable();
        }
        file.requireReadable();
        return file.map(mode, position, size);
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        requireOpen();
        if (Thread.currentThread().isInterrupted()) {
            close();
            throw new FileLockInterruptionException();
        }
        return requireNonNull(new ProviderLock(this, file, position, size, shared).acquireUnless(() -> false));
    }

    @Override
    public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
        requireOpen();
        return new ProviderLock(this, file, position, size, shared).tryAcquire();
    }

    @Override
    protected void implCloseChannel() throws IOException {
        file.close();
    }

    /**
     * Fails if the channel is closed, and closes it if this thread has been interrupted. An interrupt thus takes effect
     * only at the next call. If the interrupting thread closed the channel, that thread would have to wait for storage.
     */
    private void requireUsable() throws IOException {
        requireOpen();
        if (interruptible && Thread.currentThread().isInterrupted()) {
            close();
            throw new ClosedByInterruptException();
        }
    }

    private void requireOpen() throws ClosedChannelException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
    }

    private void requireReadable(ByteBuffer target) {
        file.requireReadable();
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
    }

    private void requireSeekable() throws IOException {
        if (file.isPipe()) {
            throw new IOException(Errno.ESPIPE.text());
        }
    }

    static void requireNotNegative(String name, long value) {
        if (value < 0) {
            throw new IllegalArgumentException("the " + name + " is negative: " + value);
        }
    }

    private static int countOrEnd(int count, ByteBuffer target) {
        return count == 0 && target.hasRemaining() ? -1 : count;
    }

    private static ByteBuffer upTo(long bytes, ByteBuffer buffer) {
        return buffer.clear().limit((int) Math.min(bytes, buffer.capacity()));
    }
}
