package io.hintio.internal.nio;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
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
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A FileChannel whose calls run on the blocking pool. */
final class NioFile implements DriverFile {
    private final FileChannel channel;
    private final Executor pool;
    private final Kind kind;
    private final long sizeAtOpen;
    private final OpenRequest request;
    private final Optional<FileInfo.Identity> identity;
    private final boolean locksDelayCloses;
    private @Nullable JdkRangeLocks locks;
    private volatile @Nullable FileChannel appending;

    NioFile(
            FileChannel channel,
            Executor pool,
            OpenRequest request,
            boolean regular,
            Optional<FileInfo.Identity> identity,
            boolean locksDelayCloses)
            throws IOException {
        this.channel = channel;
        this.pool = pool;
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
    public void refresh(Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            if (!NioOpen.isOnNfs(request) || !lockBriefly()) {
                throw new HintIOException(Errno.EOPNOTSUPP);
            }
            return 0;
        });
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
    public void tryLock(long offset, long length, boolean exclusive, Completion completion) {
        JdkRangeLocks own = locks();
        BlockingPool.complete(pool, completion, () -> own.tryLock(new Range(offset, length), exclusive) ? 1 : 0);
    }

    @Override
    public void unlock(long offset, long length, Completion completion) {
        JdkRangeLocks own = locks();
        BlockingPool.complete(pool, completion, () -> {
            own.unlock(new Range(offset, length));
            return 0;
        });
    }

    private JdkRangeLocks locks() {
        if (locks == null) {
            locks = new JdkRangeLocks(
                    channel, identity.orElseThrow(() -> new HintIOException(Errno.EOPNOTSUPP)), locksDelayCloses);
        }
        return locks;
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        ByteBuffer own = target.duplicate();
        transfer(completion, () -> Math.max(0, kind == Kind.PIPE ? channel.read(own) : channel.read(own, offset)));
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        ByteBuffer own = source.duplicate();
        FileChannel atEnd = kind == Kind.PIPE ? channel : appending;
        transfer(completion, () -> atEnd != null ? atEnd.write(own) : channel.write(own, offset));
    }

    /** The JDK cannot switch an open channel to appending, so this opens a second channel of the file. */
    @Override
    public void appendFromNowOn(Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            appending = NioOpen.openToAppend(request, identity);
            return 0;
        });
    }

    private void transfer(Completion completion, BlockingPool.Primitive call) {
        BlockingPool.complete(pool, completion, () -> {
            try {
                return call.call();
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
    public void stopWaiting() {
        try {
            channel.close();
        } catch (IOException failure) {
            throw Failures.of(failure);
        }
    }

    @Override
    public void size(Completion completion) {
        BlockingPool.complete(pool, completion, channel::size);
    }

    @Override
    public void resize(long size, Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            if (size > channel.size()) {
                // FileChannel.truncate cannot grow a file.
                return channel.write(ByteBuffer.allocate(1), size - 1);
            }
            channel.truncate(size);
            return 0;
        });
    }

    @Override
    public void sync(Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            channel.force(true);
            return 0;
        });
    }

    @Override
    public void close(Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            FileChannel second = appending;
            try (channel;
                    second) {
                return 0;
            }
        });
    }
}
