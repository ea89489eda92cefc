package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Attempts;
import io.hintio.internal.threads.Backoff;
import io.hintio.spi.DriverFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes byte-range locks for one file's operations. The system's locks belong to the descriptor, which all operations
 * share, so those locks cannot keep the operations apart. This class therefore first makes overlapping operations wait
 * for each other, and only then asks for the system's lock. If another handle holds that, it tries again later. Any
 * thread may use it.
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

    /** The locks that are held or waited for, in order of arrival. Guarded by this. */
    private final List<Lock> locks = new ArrayList<>();

    private volatile Locking locking;
    private volatile boolean borrowedLocksFail;

    RangeLocks(OpenFile file, Locking locking) {
        this.file = file;
        this.locking = locking;
    }

    /** Whether the system's locks work on this file, as far as is known so far. */
    public Locking locking() {
        return locking;
    }

    /** Takes no more of the system's locks, since the file's caller now takes its own, and waits for those it holds. */
    void leaveToCaller() {
        locking = Locking.none("the caller takes locks of its own on this file");
        Lock behindAll = lock(0, Long.MAX_VALUE, true, Scope.THIS_HANDLE, () -> false);
        behindAll.awaitTurn();
        behindAll.release();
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
     * A request for a range that is not empty. It must be {@linkplain Lock#enqueue queued}, and in every case
     * {@linkplain Lock#release released}. An operation that holds a lock must not wait for another that overlaps it.
     */
    public Lock lock(long start, long end, boolean exclusive, Scope scope, BooleanSupplier cancelled) {
        return new Lock(start, end, exclusive, scope, cancelled);
    }

    private boolean isFirstInLine(Lock lock) {
        for (int i = 0; locks.get(i) != lock; i++) {
            if (locks.get(i).overlaps(lock)) {
                return false;
            }
        }
        return true;
    }

    /** One request for a range. Once it is first in line, its attempts take the system's lock, if it needs that. */
    public final class Lock implements Attempts {
        private final long start;
        private final long end;
        private final boolean exclusive;
        private final Scope scope;
        private final BooleanSupplier cancelled;

        /** Guarded by the enclosing instance. Null unless it waits in line. */
        private @Nullable Runnable whenFirst;

        /** The descriptor on which it holds the system's lock. */
        private @Nullable DriverFile holder;

        private @Nullable Backoff backoff;

        private Lock(long start, long end, boolean exclusive, Scope scope, BooleanSupplier cancelled) {
            this.start = start;
            this.end = end;
            this.exclusive = exclusive;
            this.scope = scope;
            this.cancelled = cancelled;
        }

        /** Returns whether it is first in line. If not, the task runs when it is, on the thread that makes it so. */
        public boolean enqueue(Runnable later) {
            synchronized (RangeLocks.this) {
                locks.add(this);
                whenFirst = isFirstInLine(this) ? null : later;
                return whenFirst == null;
            }
        }

        /** As {@link #enqueue}, for a thread that may block. */
        void awaitTurn() {
            CompletableFuture<@Nullable Void> first = new CompletableFuture<>();
            if (!enqueue(() -> first.complete(null))) {
                first.join();
            }
        }

        /** Whether it excludes other handles too. If not, none was needed, the locks failed or it was cancelled. */
        public boolean excludesOtherHandles() {
            return holder != null;
        }

        /** Whether an attempt may call the storage. */
        public boolean needsSystem() {
            return scope == Scope.EVERY_HANDLE;
        }

        @Override
        public long next() {
            DriverFile descriptor = needsSystem() && !cancelled.getAsBoolean() ? descriptorForLocks() : null;
            if (descriptor != null && isHeldElsewhere(descriptor)) {
                backoff = backoff != null ? backoff : new Backoff(FIRST_RETRY_NANOS, LONGEST_RETRY_NANOS);
                if (backoff.hasLasted(file.resources().lockTimeout())) {
                    throw new HintIOException(
                            ErrorClass.IO, "bytes " + start + " to " + end + " stayed locked for HINTIO_LOCK_TIMEOUT");
                }
                return backoff.nextPauseNanos();
            }
            // A borrowed lock needs no refresh, because it guards only plain writes, which read nothing.
            if (holder != null && file.descriptors().borrowedLocks() == null) {
                file.cacheRefresh.afterLock();
            }
            HintIOException refusal =
                    holder == null && file.isAtomic() && !cancelled.getAsBoolean() ? atomicRefusal() : null;
            if (refusal != null) {
                throw refusal;
            }
            return DONE;
        }

        private @Nullable DriverFile descriptorForLocks() {
            if (locking.offered()) {
                return file.descriptors().buffered();
            }
            BorrowedLocks borrowed = exclusive ? borrowedLocks() : null;
            return borrowed == null ? null : borrowed.open();
        }

        /** Tries for the system's lock. Where the storage has none, the file does without from now on. */
        private boolean isHeldElsewhere(DriverFile descriptor) {
            try {
                if (!Controls.patiently(() -> descriptor.tryLock(start, end - start, exclusive))) {
                    return true;
                }
                holder = descriptor;
                file.counters().countLock();
            } catch (HintIOException refusal) {
                if (!meansNoLocks(refusal)) {
                    throw refusal;
                }
                borrowedLocksFail = true;
                locking = Locking.none("byte-range locks fail here: " + refusal.reason());
                file.refuse(HintTable.ROMIO_DS_WRITE.name(), locking.obstacle());
            }
            return false;
        }

        /** Frees the range. It blocks only if it {@linkplain #excludesOtherHandles holds the system's lock}. */
        public void release() {
            DriverFile descriptor = holder;
            try {
                if (descriptor != null) {
                    Controls.performPatiently(() -> descriptor.unlock(start, end - start));
                }
            } finally {
                leaveLine().forEach(Runnable::run);
            }
        }

        private List<Runnable> leaveLine() {
            List<Runnable> next = new ArrayList<>(0);
            synchronized (RangeLocks.this) {
                locks.remove(this);
                for (Lock other : locks) {
                    if (other.whenFirst != null && other.overlaps(this) && isFirstInLine(other)) {
                        next.add(other.whenFirst);
                        other.whenFirst = null;
                    }
                }
            }
            return next;
        }

        private boolean overlaps(Lock other) {
            return start < other.end && other.start < end;
        }
    }

    static boolean meansNoLocks(HintIOException refusal) {
        return Failures.is(refusal, Errno.ENOLCK, Errno.ENOSYS, Errno.EOPNOTSUPP, Errno.EINVAL);
    }
}
