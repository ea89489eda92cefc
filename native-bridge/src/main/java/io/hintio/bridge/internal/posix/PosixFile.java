package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.PageCache;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.KernelFile;
import io.hintio.spi.BlockingCalls;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An open file that is served by the C library's calls. The io_uring driver's files extend this class, and use it for
 * the calls that the ring does not make.
 */
public class PosixFile implements DriverFile, KernelFile {
    /** The most that is copied from the page cache on the loop in one call. */
    protected static final int MAX_INLINE_BYTES = 4 << 20;

    private static final int MAX_SHARED_BYTES = 64 << 10;
    private static final int RWF_NOWAIT = 8;
    private static final int SEEK_DATA = 3;
    private static final int SEEK_HOLE = 4;
    private static final int F_OFD_SETLK = 37;
    private static final short F_RDLCK = 0;
    private static final short F_WRLCK = 1;
    private static final short F_UNLCK = 2;

    protected final Descriptor descriptor;
    private final int number;

    private final SharedWork work;
    private final @Nullable PipeCalls pipe;

    /**
     * Whether a read first tries the page cache without waiting. Cleared if the kernel or the file system lacks
     * {@code RWF_NOWAIT}.
     */
    private volatile boolean readsInline;

    /** Whether large writes go through {@link AioWrite}. */
    private volatile boolean overlapsRequests;

    private volatile boolean appends;

    public PosixFile(Descriptor descriptor, SharedWork work) {
        this.descriptor = descriptor;
        this.number = descriptor.number();
        this.work = work;
        this.pipe = descriptor.kind() == Kind.PIPE ? new PipeCalls(number) : null;
        this.readsInline = descriptor.onLoop() && !descriptor.direct();
        this.overlapsRequests = AioWrite.suits(descriptor.request());
    }

    @Override
    public final int descriptorNumber() {
        return number;
    }

    @Override
    public final long sizeAtOpen() {
        return descriptor.sizeAtOpen();
    }

    @Override
    public final Kind kind() {
        return descriptor.kind();
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        long address = Linux.addressOf(target);
        int length = target.remaining();
        if (pipe != null) {
            onPool(completion, () -> pipe.read(address, length));
        } else if (!readsInline || length > MAX_INLINE_BYTES) {
            readOnPool(offset, address, length, completion);
        } else if (length > MAX_SHARED_BYTES) {
            readCachedFirst(offset, address, length, completion);
        } else {
            work.add(() -> readCachedFirst(offset, address, length, completion));
        }
    }

    private void readOnPool(long offset, long address, int length, Completion completion) {
        onPool(completion, () -> Libc.pread(number, address, length, offset));
    }

    private void readCachedFirst(long offset, long address, int length, Completion completion) {
        long count;
        try {
            count = readCached(offset, address, length);
        } catch (OutOfMemoryError noScratch) {
            count = -1;
        }
        // With RWF_NOWAIT, Linux 5.9 and 5.10 may return 0 before the end of the file. So a blocking read has to
        // confirm the end.
        if (count > 0) {
            completion.succeed(count);
        } else {
            readOnPool(offset, address, length, completion);
        }
    }

    private long readCached(long offset, long address, int length) {
        Scratch vector = Scratch.get();
        vector.bytes().putLong(0, address).putLong(Long.BYTES, length);
        long count = Libc.syscall(Linux.SYS_PREADV2, number, vector.address(), 1, offset, 0, RWF_NOWAIT);
        if (count < 0 && Linux.lastError() != Errno.EAGAIN.number()) {
            readsInline = false;
        }
        return count;
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        long address = Linux.addressOf(source);
        int length = source.remaining();
        if (pipe != null) {
            onPool(completion, () -> pipe.write(address, length));
        } else {
            onPool(completion, () -> writeAt(offset, address, length));
        }
    }

    private long writeAt(long offset, long address, int length) {
        if (overlapsRequests && length >= AioWrite.MIN_BYTES) {
            long count = AioWrite.write(number, address, length, offset);
            if (count > 0) {
                return count;
            }
            // For an asynchronous write, FUSE reports EIO even if the server merely wrote fewer bytes. Use pwrite from
            // now on, which gives the true count or error.
            overlapsRequests = false;
        }
        return Libc.pwrite(number, address, length, offset);
    }

    @Override
    public final void stopWaiting() {
        if (pipe != null) {
            pipe.stop();
        }
    }

    @Override
    public final void size(Completion completion) {
        if (descriptor.onLoop()) {
            completion.succeed(Stat.of(number).size());
        } else {
            onPool(completion, this::sizeOnStorage);
        }
    }

    private long sizeOnStorage() {
        if (!descriptor.onLoop()) {
            Stat.refetch(number);
        }
        return Stat.of(number).size();
    }

    @Override
    public final OptionalInt permissionsAtOpen() {
        return OptionalInt.of(descriptor.permissionsAtOpen());
    }

    @Override
    public final void appendFromNowOn(Completion completion) {
        // Stop using AioWrite. The server would append its parallel requests in whatever order they arrive, and
        // repeating a failed write with pwrite could append the same bytes twice.
        overlapsRequests = false;
        appends = true;
        inlineIfLocal(completion, () -> Linux.addStatusFlag(number, Linux.O_APPEND));
    }

    protected final boolean appends() {
        return appends;
    }

    @Override
    public final Optional<BlockingCalls> blockingCalls() {
        return Optional.of(new BlockingCalls() {
            @Override
            public long read(long offset, ByteBuffer target) {
                try {
                    return Linux.check(Libc.pread(number, Linux.addressOf(target), target.remaining(), offset));
                } finally {
                    Reference.reachabilityFence(target);
                }
            }

            @Override
            public long write(long offset, ByteBuffer source) {
                try {
                    return Linux.check(writeAt(offset, Linux.addressOf(source), source.remaining()));
                } finally {
                    Reference.reachabilityFence(source);
                }
            }

            @Override
            public long size() {
                return sizeOnStorage();
            }

            @Override
            public void close() {
                Linux.check(Libc.close(number));
            }
        });
    }

    @Override
    public final Optional<FileInfo.Identity> identity() {
        return Optional.of(descriptor.identity());
    }

    @Override
    public final void refresh(Completion completion) {
        onPool(completion, () -> {
            PageCache.drop(number);
            return 0;
        });
    }

    @Override
    public final void resize(long size, Completion completion) {
        onPool(completion, () -> Libc.ftruncate(number, size));
    }

    @Override
    public final void allocate(long size, Completion completion) {
        onPool(completion, () -> Libc.fallocate(number, 0, 0, size));
    }

    @Override
    public final void seekData(long offset, Completion completion) {
        onPool(completion, () -> Libc.lseek(number, offset, SEEK_DATA));
    }

    @Override
    public final void seekHole(long offset, Completion completion) {
        onPool(completion, () -> Libc.lseek(number, offset, SEEK_HOLE));
    }

    @Override
    public void sync(Completion completion) {
        onPool(completion, () -> Libc.fsync(number));
    }

    @Override
    public final void advise(Advice advice, Completion completion) {
        int code = switch (advice) {
            case NORMAL -> 0;
            case RANDOM -> 1;
            case SEQUENTIAL -> 2;
            case NO_REUSE -> 5;
        };
        inlineIfLocal(completion, () -> {
            int errno = Libc.posix_fadvise(number, 0, 0, code);
            if (errno != 0) {
                throw Linux.failure(errno);
            }
            return 0;
        });
    }

    @Override
    public final void tryLock(long offset, long length, boolean exclusive, Completion completion) {
        inlineIfLocal(completion, () -> {
            if (setLock(exclusive ? F_WRLCK : F_RDLCK, offset, length) == 0) {
                return 1;
            }
            int errno = Linux.lastError();
            if (errno == Errno.EAGAIN.number() || errno == Errno.EACCES.number()) {
                return 0;
            }
            if (errno == Errno.ENOLCK.number()
                    && descriptor.request().volume().type().equals("nfs")) {
                bypassPageCache();
            }
            throw Linux.failure(errno);
        });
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
    public final void unlock(long offset, long length, Completion completion) {
        inlineIfLocal(completion, () -> setLock(F_UNLCK, offset, length));
    }

    private int setLock(short type, long offset, long length) {
        Scratch flock = Scratch.get();
        flock.bytes().putLong(0, type).putLong(8, offset).putLong(16, length).putLong(24, 0);
        return Libc.fcntl(number, F_OFD_SETLK, flock.address());
    }

    @Override
    public final void close(Completion completion) {
        // A close can block: it may flush a file that was written, and it frees the blocks of a deleted file. So the
        // loop closes only files that are read-only and still have a name.
        if (descriptor.onLoop() && !descriptor.request().has(OpenRequest.Flag.WRITE)) {
            work.add(() -> closeUnwritten(completion));
        } else {
            onPool(completion, () -> Libc.close(number));
        }
    }

    private void closeUnwritten(Completion completion) {
        if (!work.isLoopThread() || isStillLinked()) {
            report(completion, () -> Libc.close(number));
        } else {
            onPool(completion, () -> Libc.close(number));
        }
    }

    private boolean isStillLinked() {
        try {
            return Stat.of(number).links() > 0;
        } catch (HintIOException | OutOfMemoryError unknown) {
            return false;
        }
    }

    /**
     * Makes a call that cannot block on a local file, where it only changes the kernel's tables. It runs on this thread
     * if the loop may serve the file, and otherwise on the pool.
     */
    private void inlineIfLocal(Completion completion, LongSupplier call) {
        if (descriptor.onLoop()) {
            report(completion, call);
        } else {
            onPool(completion, call);
        }
    }

    private void onPool(Completion completion, LongSupplier call) {
        try {
            work.pool().execute(() -> report(completion, call));
        } catch (RuntimeException | OutOfMemoryError noThread) {
            completion.fail(Failures.of(noThread));
        }
    }

    private static void report(Completion completion, LongSupplier call) {
        long result;
        try {
            result = Linux.check(call.getAsLong());
        } catch (Throwable failure) {
            completion.fail(Failures.of(failure));
            return;
        }
        completion.succeed(result);
    }
}
