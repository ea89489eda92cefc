package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Range;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.DriverFile;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The calls on an open file that move none of its caller's bytes. Each blocks. */
public final class Controls {
    private static final int ZEROS_BYTES = 1 << 20;

    private Controls() {}

    /** Makes a call, and repeats it if it is interrupted. */
    static <T extends @Nullable Object> T patiently(Work<T> call) {
        for (int retries = 0; ; retries++) {
            try {
                return call.run();
            } catch (IOException | HintIOException failure) {
                if (!Transfer.isTransient(failure) || retries == Transfer.MAX_RETRIES) {
                    throw Failures.of(failure);
                }
            }
        }
    }

    static void performPatiently(Work.Task call) {
        patiently(call);
    }

    private static DriverFile descriptor(OpenFile file) {
        return file.descriptors().buffered();
    }

    public static long size(OpenFile file) {
        return measure(file, descriptor(file)::size);
    }

    /** As {@link #size}, but a network client may answer from its cache. */
    static long cachedSize(OpenFile file) {
        return measure(file, descriptor(file)::cachedSize);
    }

    private static long measure(OpenFile file, Work<Long> call) {
        long size = TrueSize.of(file, patiently(call));
        file.resized(size);
        return size;
    }

    /** Throws if the file cannot be given this size. */
    public static void checkResize(OpenFile file, long size) {
        if (size < 0) {
            throw new HintIOException(ErrorClass.ARG, "the size " + size + " is negative");
        }
        if (file.spec().has(Mode.READ)) {
            throw OpenFile.readOnlyFailure();
        }
    }

    public static void resize(OpenFile file, long size) {
        checkResize(file, size);
        performPatiently(() -> descriptor(file).resize(size));
        file.resized(size);
        file.faults().truncated(size);
    }

    /** Reserves storage. Where that is not offered, it writes zeros past the end of the file, as ROMIO does. */
    public static void preallocate(OpenFile file, long size, Transfer.Owner owner) {
        try {
            performPatiently(() -> descriptor(file).allocate(size));
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EOPNOTSUPP, Errno.ENOSYS)) {
                throw failure;
            }
            fillWithZeros(file, size(file), size, owner);
        }
    }

    private static void fillWithZeros(OpenFile file, long start, long end, Transfer.Owner owner) {
        BufferPool.Lease lease = file.resources().buffers().takeUpTo(ZEROS_BYTES);
        try {
            Memory zeros = BufferMemory.own(
                    lease.buffer().put(0, new byte[lease.buffer().capacity()]));
            for (long at = start; at < end && !owner.isCancelled(); at += zeros.length()) {
                long began = System.nanoTime();
                Transfer transfer =
                        new Transfer(file, owner, true, at, zeros, 0, Math.min(end - at, zeros.length()), ZEROS_BYTES);
                transfer.finish();
                file.counters().countPlain(true, Counters.UNREQUESTED, transfer, System.nanoTime() - began);
                file.queue().noteProgress();
            }
        } finally {
            lease.release();
        }
    }

    /**
     * Makes the file's data durable. As in MPI-IO, it also lets this host see what other hosts have synced.
     *
     * @param reported the last failure of a write when the sync was asked for. A later one makes the sync fail.
     */
    @SuppressWarnings("ReferenceEquality") // the question is whether another write has failed since
    public static void sync(OpenFile file, @Nullable HintIOException reported) {
        if (file.spec().has(Mode.READ)) {
            throw OpenFile.readOnlyFailure();
        }
        HintIOException latest = file.faults().lastWriteFailure();
        flushToStorage(file);
        if (latest != null && latest != reported) {
            throw latest;
        }
        file.cacheRefresh.ifNeeded();
    }

    /** If the open may have created the file, the first call also makes its directory entry durable. */
    static void flushToStorage(OpenFile file) {
        file.counters().countSync();
        try {
            performPatiently(descriptor(file)::sync);
            if (file.spec().mayHaveCreated() && !file.directorySynced) {
                syncDirectory(file.spec());
                file.directorySynced = true;
            }
        } catch (HintIOException failure) {
            // A pipe or a device such as /dev/null has nothing to make durable.
            if (file.isRegular() || !Failures.is(failure, Errno.EINVAL)) {
                HintIOException named = Failures.during("sync", file.spec().name(), failure);
                file.faults().syncFailed(named);
                throw named;
            }
        }
    }

    private static void syncDirectory(FileSpec spec) {
        spec.mount().count(NameCall.SYNC_DIRECTORY, 1);
        try {
            performPatiently(() -> spec.driver().syncDirectory(spec.location().directory()));
        } catch (HintIOException failure) {
            // Once the directory is moved or deleted, the name that the open made is gone and needs no sync.
            if (!Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP)) {
                throw failure;
            }
        }
    }

    /** Drops what this host has cached of the file, where that may be out of date. */
    public static void refresh(OpenFile file) {
        file.cacheRefresh.ifNeeded();
    }

    /** Drops what this host cached of the file before it was opened, where that may be out of date. */
    public static void refreshAtOpen(OpenFile file, boolean startsEmpty) {
        file.cacheRefresh.atOpen(startsEmpty);
    }

    /** The first range from this offset on that is not a hole, within the size. Null if there is none. */
    public static @Nullable Range nextData(OpenFile file, long from, long size) {
        try {
            long start = patiently(() -> descriptor(file).seekData(from));
            if (start >= size) {
                return null;
            }
            long end = patiently(() -> descriptor(file).seekHole(start));
            // A device may return the same offset for every seek. Its holes are then unknown.
            if (start >= from && end > start) {
                return new Range(start, Math.min(end, size) - start);
            }
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENXIO)) {
                return null;
            }
            if (!Failures.is(failure, Errno.EOPNOTSUPP, Errno.EINVAL, Errno.ESPIPE, Errno.ENOSYS)) {
                throw failure;
            }
        }
        return new Range(from, size - from);
    }

    static boolean appendFromNowOn(OpenFile file) {
        DirectIo direct = file.directIo();
        if (direct != null) {
            direct.abandon("an append has no offset to align to");
        }
        try {
            performPatiently(descriptor(file)::appendFromNowOn);
            return true;
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.EOPNOTSUPP)) {
                return false;
            }
            throw failure;
        }
    }

    /** If it gets the lock, it drops what this host has cached, so that the caller sees what the last holder wrote. */
    static boolean tryLock(OpenFile file, long offset, long length, boolean exclusive) {
        requireOwnDescriptor(file);
        if (!patiently(() -> descriptor(file).tryLock(offset, length, exclusive))) {
            return false;
        }
        file.appendTurn().noteCallersLock(offset, length, true);
        file.cacheRefresh.ifNeeded();
        return true;
    }

    static void unlock(OpenFile file, long offset, long length) {
        requireOwnDescriptor(file);
        file.appendTurn().noteCallersLock(offset, length, false);
        performPatiently(() -> descriptor(file).unlock(offset, length));
    }

    /** A lock belongs to the descriptor, so on a shared one it would not keep the other readers out. */
    private static void requireOwnDescriptor(OpenFile file) {
        if (file.descriptors().giveBack() != null) {
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
    }

    /**
     * Keeps a client with the trait {@link Trait#CLOSES_LATE} from holding the file open after hintio has closed it.
     * Linux's SMB client closes at once any file on which a lock was asked for or given up (fs/smb/client/file.c, {@code
     * CIFS_INO_CLOSE_ON_LOCK}).
     */
    public static void demandPromptClose(OpenFile file) {
        long unusedByte = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2, Long.MAX_VALUE);
        try {
            // Giving up a lock that was never taken costs no round trip, and is in nobody's way.
            if (!file.spec().locking().offered()) {
                descriptor(file).tryLock(unusedByte, 1, !file.descriptors().readable());
            }
            descriptor(file).unlock(unusedByte, 1);
        } catch (IOException | HintIOException refused) {
            Logs.of(Controls.class).debug("{} will be closed late", file.spec().name(), refused);
        }
    }
}
