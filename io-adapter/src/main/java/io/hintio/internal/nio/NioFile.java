package io.hintio.internal.nio;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A FileChannel. */
final class NioFile implements DriverFile {
    private final FileChannel channel;
    private final Kind kind;
    private final long sizeAtOpen;
    private final OpenRequest request;
    private final Optional<FileInfo.Identity> identity;
    private final boolean locksDelayCloses;
    private @Nullable JdkRangeLocks locks;
    private volatile @Nullable FileChannel appending;

    NioFile(
            FileChannel channel,
            OpenRequest request,
            boolean regular,
            Optional<FileInfo.Identity> identity,
            boolean locksDelayCloses)
            throws IOException {
        this.channel = channel;
        this.request = request;
        this.kind = regular ? Kind.REGULAR : takesOffsets(channel) ? Kind.DEVICE : Kind.PIPE;
        this.sizeAtOpen = regular ? channel.size() : 0;
        this.identity = identity;
        this.locksDelayCloses = locksDelayCloses;
    }

    private static boolean takesOffsets(FileChannel channel) {
        try {
            return channel.position() >= 0;
        } catch (IOException illegalSeek) {
            return false;
        }
    }

    @Override
    public long sizeAtOpen() {
        return sizeAtOpen;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return identity;
    }

    /**
     * Makes an NFS client drop what it has cached of the file. The JDK has no call for that, so this takes a lock: the
     * client drops its cache whenever it grants one.
     */
    @Override
    public void refresh() throws IOException {
        if (!NioOpen.isOnNfs(request) || !Uninterrupted.run(this::lockBriefly)) {
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
    }

    /**
     * Takes and releases a lock on one byte. The byte lies far beyond any data and is chosen at random, so that the
     * lock does not conflict with another rank's.
     */
    private boolean lockBriefly() {
        long unusedByte = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2, Long.MAX_VALUE);
        try (FileLock lock = channel.tryLock(unusedByte, 1, request.has(Flag.READ))) {
            return lock != null;
        } catch (IOException | OverlappingFileLockException refused) {
            return false;
        }
    }

    /**
     * This works although the driver does not declare locks as a capability. The lock is lost if code outside hintio
     * closes the same file.
     */
    @Override
    public boolean tryLock(long offset, long length, boolean exclusive) throws IOException {
        return Uninterrupted.run(() -> locks().tryLock(new Range(offset, length), exclusive));
    }

    @Override
    public void unlock(long offset, long length) throws IOException {
        Uninterrupted.perform(() -> locks().unlock(new Range(offset, length)));
    }

    private synchronized JdkRangeLocks locks() {
        if (locks == null) {
            locks = new JdkRangeLocks(
                    channel, identity.orElseThrow(() -> new HintIOException(Errno.EOPNOTSUPP)), locksDelayCloses);
        }
        return locks;
    }

    @Override
    public long read(long offset, ByteBuffer target) throws IOException {
        ByteBuffer own = target.duplicate();
        return transfer(() -> Math.max(0, kind == Kind.PIPE ? channel.read(own) : channel.read(own, offset)));
    }

    @Override
    public long write(long offset, ByteBuffer source) throws IOException {
        ByteBuffer own = source.duplicate();
        FileChannel atEnd = kind == Kind.PIPE ? channel : appending;
        return transfer(() -> atEnd != null ? atEnd.write(own) : channel.write(own, offset));
    }

    /** The JDK cannot switch an open channel to appending, so this opens a second channel of the file. */
    @Override
    public void appendFromNowOn() throws IOException {
        appending = NioOpen.openToAppend(request, identity);
    }

    private long transfer(Work<Integer> call) throws IOException {
        return Uninterrupted.run(() -> {
            try {
                return call.run();
            } catch (ClosedChannelException stopped) {
                throw new HintIOException(ErrorClass.CLOSED, "the file is closed", null, stopped);
            } catch (IOException failure) {
                // The JDK refuses a misaligned direct transfer itself, without an errno. This adds EINVAL, which the
                // kernel would have given.
                if (request.has(Flag.DIRECT) && Failures.of(failure).errno().isEmpty()) {
                    throw new HintIOException(
                            ErrorClass.IO, String.valueOf(failure.getMessage()), Errno.EINVAL, failure);
                }
                throw failure;
            }
        });
    }

    /** Only a close wakes the JDK's calls. The descriptor of a pipe has no bytes to lose. */
    @Override
    public void stopWaiting() throws IOException {
        channel.close();
    }

    @Override
    public long size() throws IOException {
        return Uninterrupted.run(channel::size);
    }

    @Override
    public void resize(long size) throws IOException {
        Uninterrupted.perform(() -> {
            if (size > channel.size()) {
                // FileChannel.truncate cannot grow a file.
                channel.write(ByteBuffer.allocate(1), size - 1);
            } else {
                channel.truncate(size);
            }
        });
    }

    @Override
    public void sync() throws IOException {
        Uninterrupted.perform(() -> channel.force(true));
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            FileChannel second = appending;
            if (second != null) {
                second.close();
            }
        }
    }
}
