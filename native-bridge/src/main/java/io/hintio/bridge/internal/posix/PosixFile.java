package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.bridge.internal.libc.PageCache;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.internal.runtime.KernelFile;
import io.hintio.spi.DriverFile;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** An open file of the posix or the io_uring driver. It belongs to no event loop, so any loop may serve it. */
public final class PosixFile implements DriverFile, KernelFile {
    private static final int SEEK_DATA = 3;
    private static final int SEEK_HOLE = 4;
    private static final int F_OFD_SETLK = 37;
    private static final int F_RDLCK = 0;
    private static final int F_WRLCK = 1;
    private static final int F_UNLCK = 2;

    private final Descriptor descriptor;
    private final int number;
    private final @Nullable PipeCalls pipe;

    private volatile boolean transfersOnLoop;

    /** Whether writes go through {@link AioWrite} where that is safe. */
    private volatile boolean overlapsRequests;

    /** Null if those writes use the file's own descriptor. */
    private final @Nullable DirectTwin twin;

    private volatile boolean appends;

    /** Null unless the storage has a cache that a refresh cannot drop. */
    private final @Nullable UncachedReads uncached;

    public PosixFile(Descriptor descriptor) {
        this.descriptor = descriptor;
        this.number = descriptor.number();
        this.pipe = descriptor.kind() == Kind.PIPE ? new PipeCalls(number) : null;
        this.uncached = UncachedReads.areNeededFor(descriptor.request()) ? new UncachedReads(descriptor) : null;
        this.transfersOnLoop = descriptor.onLoop();
        this.overlapsRequests = descriptor.kind() == Kind.REGULAR && AioWrite.gains(descriptor.request());
        this.twin = overlapsRequests && AioWrite.needsTwin(descriptor.request()) ? new DirectTwin(descriptor) : null;
    }

    public Descriptor descriptor() {
        return descriptor;
    }

    /** Whether a loop should make the first attempt at a transfer. */
    public boolean transfersOnLoop() {
        return transfersOnLoop;
    }

    /** Notes that the kernel has refused a loop's kind of transfer for this file. */
    public void keepTransfersOffLoop() {
        transfersOnLoop = false;
    }

    public boolean appends() {
        return appends;
    }

    @Override
    public int descriptorNumber() {
        return number;
    }

    @Override
    public long sizeAtOpen() {
        return descriptor.sizeAtOpen();
    }

    @Override
    public Kind kind() {
        return descriptor.kind();
    }

    @Override
    public OptionalInt permissionsAtOpen() {
        return OptionalInt.of(descriptor.permissionsAtOpen());
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return Optional.of(descriptor.identity());
    }

    /** On a local file those calls only read or change the kernel's tables. */
    @Override
    public boolean answersAtOnce() {
        return descriptor.onLoop();
    }

    @Override
    public long read(long offset, ByteBuffer target) {
        int source = uncached == null ? number : uncached.descriptorToRead();
        try {
            return pipe == null
                    ? Linux.check(Libc.pread(source, target, target.remaining(), offset))
                    : pipe.read(Linux.addressOf(target), target.remaining());
        } finally {
            Reference.reachabilityFence(target);
        }
    }

    @Override
    public long write(long offset, ByteBuffer source) {
        return write(offset, source, false);
    }

    private long write(long offset, ByteBuffer source, boolean within) {
        try {
            return pipe == null
                    ? writeAt(offset, source, within)
                    : pipe.write(Linux.addressOf(source), source.remaining());
        } finally {
            Reference.reachabilityFence(source);
        }
    }

    @Override
    public long writeWithin(long offset, ByteBuffer source) {
        return write(offset, source, true);
    }

    @Override
    public boolean prefersWritesWithin() {
        return overlapsRequests;
    }

    private long writeAt(long offset, ByteBuffer source, boolean within) {
        int length = source.remaining();
        if (overlapsRequests && (within || AioWrite.mayExtend(descriptor.request(), length))) {
            int target = twin == null ? number : twin.descriptor();
            long count =
                    target == DirectTwin.NONE ? 0 : AioWrite.write(target, Linux.addressOf(source), length, offset);
            if (count > 0) {
                return count;
            }
            // For an asynchronous write, FUSE reports EIO even if the server merely wrote fewer bytes. Use pwrite from
            // now on, which gives the true count or error.
            overlapsRequests = false;
        }
        return Linux.check(Libc.pwrite(number, source, length, offset));
    }

    @Override
    public void stopWaiting() {
        if (pipe != null) {
            pipe.stop();
        }
    }

    @Override
    public long size() {
        return descriptor.onLoop() ? cachedSize() : Stat.fetched(number).size();
    }

    @Override
    public long cachedSize() {
        return Stat.of(number).size();
    }

    @Override
    public void appendFromNowOn() {
        // Stop using AioWrite. The server would append its parallel requests in whatever order they arrive, and
        // repeating a failed write with pwrite could append the same bytes twice.
        overlapsRequests = false;
        appends = true;
        Linux.addStatusFlag(number, Linux.O_APPEND);
    }

    @Override
    public void refresh() {
        PageCache.drop(number);
        if (uncached != null) {
            uncached.refresh();
        }
    }

    @Override
    public void resize(long size) {
        Linux.check(Libc.ftruncate(number, size));
    }

    @Override
    public void allocate(long size) {
        Linux.check(MoreLibc.fallocate(number, 0, 0, size));
    }

    @Override
    public long seekData(long offset) {
        return Linux.check(Libc.lseek(number, offset, SEEK_DATA));
    }

    @Override
    public long seekHole(long offset) {
        return Linux.check(Libc.lseek(number, offset, SEEK_HOLE));
    }

    @Override
    public void sync() {
        if (twin != null) {
            twin.sync();
        }
        Linux.check(Libc.fsync(number));
        noteMeeting();
    }

    private void noteMeeting() {
        if (uncached != null) {
            uncached.noteMeeting();
        }
    }

    @Override
    public void advise(Advice advice) {
        int code = switch (advice) {
            case NORMAL -> 0;
            case RANDOM -> 1;
            case SEQUENTIAL -> 2;
            case NO_REUSE -> 5;
        };
        int errno = Libc.posix_fadvise(number, 0, 0, code);
        if (errno != 0) {
            throw Linux.failure(errno);
        }
    }

    @Override
    public boolean tryLock(long offset, long length, boolean exclusive) {
        if (setLock(exclusive ? F_WRLCK : F_RDLCK, offset, length) == 0) {
            noteMeeting();
            return true;
        }
        int errno = Linux.lastError();
        if (errno == Errno.EAGAIN.number() || errno == Errno.EACCES.number()) {
            return false;
        }
        if (errno == Errno.ENOLCK.number()
                && descriptor.request().volume().type().equals("nfs")) {
            bypassPageCache();
        }
        throw Linux.failure(errno);
    }

    /**
     * Switches to {@code O_DIRECT}, for an NFS file that cannot be locked. Without a lock, Linux's NFS client widens a
     * cached write to the whole page, and so overwrites other hosts' bytes. A direct write sends only the given bytes,
     * and on NFS it needs no alignment.
     */
    private void bypassPageCache() {
        Linux.addStatusFlag(number, Linux.O_DIRECT);
    }

    @Override
    public void unlock(long offset, long length) {
        Linux.check(setLock(F_UNLCK, offset, length));
    }

    private int setLock(int type, long offset, long length) {
        return Libc.fcntl(number, F_OFD_SETLK, new long[] {type, offset, length, 0});
    }

    @Override
    public void close() {
        if (uncached != null) {
            uncached.close();
        }
        try {
            if (twin != null) {
                twin.close();
            }
        } finally {
            Linux.check(Libc.close(number));
        }
    }
}
