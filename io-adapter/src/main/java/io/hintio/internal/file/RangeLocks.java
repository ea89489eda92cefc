package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes byte-range locks for one file's operations. The system's locks belong to the descriptor, which all operations
 * share, so those locks cannot keep the operations apart. This class therefore first makes overlapping operations wait
 * for each other, and only then asks for the system's lock. If another handle holds that, it retries on a timer. Loop
 * only.
 */
public final class RangeLocks {
    private static final long FIRST_RETRY_NANOS = 100_000;
    private static final long LONGEST_RETRY_NANOS = 20_000_000;

    /** Whom a lock must exclude. */
    public enum Scope {
        NOBODY,
        THIS_HANDLE,
        EVERY_HANDLE
    }

    private final OpenFile file;

    /** The locks that are held or waited for, in order of arrival. */
    private final List<Lock> locks = new ArrayList<>();

    private volatile Locking locking;
    private boolean borrowedLocksFail;

    RangeLocks(OpenFile file, Locking locking) {
        this.file = file;
        this.locking = locking;
    }

    /** Whether the system's locks work on this file, as far as is known so far. From any thread. */
    public Locking locking() {
        return locking;
    }

    /** Takes no more of the system's locks, since the file's caller now takes its own. */
    void leaveToCaller() {
        locking = Locking.none("the caller takes locks of its own on this file");
    }

    /**
     * Why atomic mode is impossible on this file, or null if it is possible. A file that one rank opened may use it
     * without system locks. Its operations are then atomic only with respect to each other.
     */
    public @Nullable HintIOException atomicRefusal() {
        FileSpec spec = file.spec();
        boolean reliesOnLocks = spec.ranks() > 1 || (locking.offered() && !spec.isSoleHandle());
        return reliesOnLocks && !locking.excludesAllHosts()
                ? new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION,
                        "atomic mode needs byte-range locks, but " + locking.obstacle())
                : null;
    }

    /** The lock that an access needs when it touches only its own bytes. */
    public Scope scopeOfPlainAccess(boolean write) {
        FileSpec spec = file.spec();
        if (file.isPipe()) {
            // A pipe has no byte ranges. Also, a reader that held a lock would block the writer that it waits for.
            return Scope.NOBODY;
        }
        boolean guarded = spec.isSoleHandle() || (write && file.appendTurn().guardsWrite());
        if (file.isAtomic() || (spec.fileSystem().locksEveryAccess() && !guarded)) {
            return Scope.EVERY_HANDLE;
        }
        if (!write) {
            return Scope.NOBODY;
        }
        if (!WriteSieving.isAllowed(file)) {
            boolean canLock = locking.offered() || borrowedLocks() != null;
            return canLock && WriteSieving.expectsSievingPeers(file) ? Scope.EVERY_HANDLE : Scope.NOBODY;
        }
        return WriteSieving.isDemanded(file.hints()) || !spec.isSoleHandle() ? Scope.EVERY_HANDLE : Scope.THIS_HANDLE;
    }

    /** The second descriptor's locks, if this file's writes need locks that its driver lacks. Otherwise null. */
    private @Nullable BorrowedLocks borrowedLocks() {
        return !borrowedLocksFail && file.hasDescriptors() && WriteSieving.expectsSievingPeers(file)
                ? file.descriptors().borrowedLocks()
                : null;
    }

    /**
     * Asks for a range that is not empty. The consumer may run before this returns, and must in every case call
     * {@link Lock#release}. An operation that holds a lock must not wait for another that overlaps it.
     */
    public void acquire(
            Operation operation, long start, long end, boolean exclusive, Scope scope, Consumer<Lock> then) {
        Lock lock = new Lock(operation, start, end, exclusive, scope, then);
        locks.add(lock);
        if (isFirstInLine(lock)) {
            lock.take();
        }
    }

    private boolean isFirstInLine(Lock lock) {
        for (int i = 0; locks.get(i) != lock; i++) {
            if (locks.get(i).overlaps(lock)) {
                return false;
            }
        }
        return true;
    }

    /** One request for a range. */
    public final class Lock {
        private final Operation operation;
        private final long start;
        private final long end;
        private final boolean exclusive;
        private final Scope scope;
        private final Consumer<Lock> then;
        private boolean taken;
        private boolean system;

        /** The descriptor on which the system's lock is taken. Null before the first try. */
        private @Nullable DriverFile holder;

        private long firstTry;
        private long retryNanos = FIRST_RETRY_NANOS;
        private @Nullable HintIOException failure;

        private Lock(Operation operation, long start, long end, boolean exclusive, Scope scope, Consumer<Lock> then) {
            this.operation = operation;
            this.start = start;
            this.end = end;
            this.exclusive = exclusive;
            this.scope = scope;
            this.then = then;
        }

        /** Whether it excludes other handles too. If not, the locks failed or the operation was cancelled. */
        public boolean excludesOtherHandles() {
            return system;
        }

        /** Why the operation must not go on, if it must not. */
        public @Nullable HintIOException failure() {
            return failure;
        }

        /** Frees the range, then passes on the outcome of the work done under it. May do so before it returns. */
        public void release(long result, @Nullable HintIOException workFailure, Outcome outcome) {
            if (!system) {
                leave();
                outcome.ended(result, workFailure);
                return;
            }
            DriverFile descriptor = requireNonNull(holder);
            ControlCall.makeOn(
                    file, "unlock", done -> descriptor.unlock(start, end - start, done), (ignored, stuck) -> {
                        leave();
                        outcome.ended(result, workFailure != null ? workFailure : stuck);
                    });
        }

        private void leave() {
            locks.remove(this);
            for (Lock other : locks) {
                if (!other.taken && other.overlaps(this) && isFirstInLine(other)) {
                    other.taken = true;
                    file.loop().defer(other::take);
                }
            }
        }

        private boolean overlaps(Lock other) {
            return start < other.end && other.start < end;
        }

        private void take() {
            taken = true;
            firstTry = System.nanoTime();
            trySystem();
        }

        private void trySystem() {
            BorrowedLocks borrowed = exclusive ? borrowedLocks() : null;
            if (scope != Scope.EVERY_HANDLE || operation.isCancelled()) {
                grant();
            } else if (locking.offered()) {
                tryOn(file.descriptors().buffered());
            } else if (borrowed != null) {
                tryBorrowed(borrowed);
            } else {
                grant();
            }
        }

        private void tryBorrowed(BorrowedLocks borrowed) {
            DriverFile descriptor = borrowed.descriptor();
            if (descriptor != null) {
                tryOn(descriptor);
                return;
            }
            borrowed.openLate(file.loop(), (ignored, refusal) -> {
                failure = refusal;
                if (refusal == null) {
                    trySystem();
                } else {
                    grant();
                }
            });
        }

        private void tryOn(DriverFile descriptor) {
            holder = descriptor;
            ControlCall.makeOn(
                    file, "lock", done -> descriptor.tryLock(start, end - start, exclusive, done), this::tried);
        }

        private void tried(long granted, @Nullable HintIOException refusal) {
            if (refusal != null && Failures.is(refusal, Errno.ENOLCK, Errno.ENOSYS, Errno.EOPNOTSUPP, Errno.EINVAL)) {
                borrowedLocksFail = true;
                locking = Locking.none("byte-range locks fail here: " + refusal.reason());
                file.refuse(HintTable.ROMIO_DS_WRITE.name(), locking.obstacle());
            } else if (refusal != null) {
                failure = refusal;
            } else if (granted != 0) {
                system = true;
                file.counters().locks++;
                // A borrowed lock needs no refresh, because it guards only plain writes, which read nothing.
                if (file.descriptors().borrowedLocks() == null) {
                    CacheRefresh.afterLock(file, (ignored, stale) -> {
                        failure = stale;
                        grant();
                    });
                    return;
                }
            } else if (System.nanoTime() - firstTry
                    > file.resources().lockTimeout().toNanos()) {
                failure = new HintIOException(
                        ErrorClass.IO, "bytes " + start + " to " + end + " stayed locked for HINTIO_LOCK_TIMEOUT");
            } else {
                file.loop().schedule(this::trySystem, retryNanos);
                retryNanos = Math.min(2 * retryNanos, LONGEST_RETRY_NANOS);
                return;
            }
            grant();
        }

        private void grant() {
            if (failure == null && !system && file.isAtomic() && !operation.isCancelled()) {
                failure = atomicRefusal();
            }
            then.accept(this);
        }
    }
}
