package io.hintio.provider.internal;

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
    private final ChannelFile file;
    private final boolean interruptible;
    private final Object cursorLock = new Object();

    // Guarded by cursorLock. A pipe counts the bytes that it has written apart from those that it has read.
    private long cursor;
    private long pipeWritten;

    ProviderFileChannel(ChannelFile file, boolean interruptible) {
        this.file = file;
        this.interruptible = interruptible;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        requireUsable();
        requireReadable(target);
        synchronized (cursorLock) {
            int count = hearsInterrupts()
                    ? PipeWait.interruptibly(this, () -> file.read(cursor, target, true))
                    : file.read(cursor, target, true);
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
            return JoinedBuffers.read(this, Arrays.asList(targets).subList(offset, offset + length));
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
            if (!file.isPipe()) {
                int count = file.write(cursor, source);
                cursor += count;
                return count;
            }
            int count = hearsInterrupts()
                    ? PipeWait.interruptibly(this, () -> file.write(pipeWritten, source))
                    : file.write(pipeWritten, source);
            pipeWritten += count;
            return count;
        }
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, sources.length);
        requireUsable();
        file.requireWritable();
        synchronized (cursorLock) {
            return JoinedBuffers.write(
                    this, Arrays.asList(sources).subList(offset, offset + length), file.options.append);
        }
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
        return ChannelTransfers.to(this, position, count, target);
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
        if (source instanceof ProviderFileChannel own) {
            own.file.requireReadable();
        }
        return ChannelTransfers.from(this, position, count, source);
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

    /** Only a pipe's calls need to hear of an interrupt while they run, since only those may never end. */
    private boolean hearsInterrupts() {
        return interruptible && file.isPipe() && !Callers.readsAllBytes();
    }

    /** Fails if the channel is closed, and closes it if this thread has been interrupted. */
    private void requireUsable() throws IOException {
        requireOpen();
        if (interruptible && Thread.currentThread().isInterrupted() && !Callers.readsAllBytes()) {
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
}
