package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Byte-range locks for one file's operations. The system's locks belong to the descriptor, which all of them share,
 * so they first exclude each other here. A contended system lock is retried on a timer. Loop only.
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

    /** Held and wanted, in order of arrival. */
    private final List<Lock> locks = new ArrayList<>();

    private boolean failed;

    RangeLocks(OpenFile file) {
        this.file = file;
    }

    /** Whether locks that exclude other handles are to be had, as far as is known. */
    public boolean available() {
        return !failed && file.spec().driver().capabilities().contains(Capability.RANGE_LOCKS);
    }

    /** Whether writes may read, patch and write back, given the hints and the means to do it safely. */
    public boolean allowsWriteSieving() {
        Toggle sieving = file.hints().get(HintTable.ROMIO_DS_WRITE);
        FileSpec spec = file.spec();
        if (sieving == Toggle.DISABLE || (sieving == Toggle.AUTOMATIC && !spec.has(Mode.UNIQUE_OPEN))) {
            return false;
        }
        return file.canReadBack() && (spec.isSoleHandle() || available());
    }

    /** The lock that an access needs when it touches only its own bytes. */
    public Scope scopeOfPlainAccess(boolean write) {
        FileSpec spec = file.spec();
        if (file.isAtomic() || (spec.fileSystem().locksEveryAccess() && !spec.isSoleHandle())) {
            return Scope.EVERY_HANDLE;
        }
        if (!write || !allowsWriteSieving()) {
            return Scope.NOBODY;
        }
        boolean forced = file.hints().get(HintTable.ROMIO_DS_WRITE) == Toggle.ENABLE;
        return forced || !spec.isSoleHandle() ? Scope.EVERY_HANDLE : Scope.THIS_HANDLE;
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
            ControlCall.make(file, (driver, done) -> driver.unlock(start, end - start, done), (ignored, stuck) -> {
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
            if (scope != Scope.EVERY_HANDLE || !available() || operation.isCancelled()) {
                grant();
            } else {
                ControlCall.make(
                        file, (driver, done) -> driver.tryLock(start, end - start, exclusive, done), this::tried);
            }
        }

        private void tried(long granted, @Nullable HintIOException refusal) {
            if (refusal != null && Failures.is(refusal, Errno.ENOLCK, Errno.ENOSYS, Errno.EOPNOTSUPP, Errno.EINVAL)) {
                failed = true;
                file.refuse(HintTable.ROMIO_DS_WRITE.name(), "byte-range locks fail here: " + refusal.reason());
            } else if (refusal != null) {
                failure = refusal;
            } else if (granted != 0) {
                system = true;
                file.counters().locks++;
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
            if (failure == null && !system && file.isAtomic() && file.spec().ranks() > 1 && !operation.isCancelled()) {
                failure = new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION, "atomic mode needs byte-range locks, which fail here");
            }
            then.accept(this);
        }
    }
}
