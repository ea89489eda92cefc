package io.hintio.internal.file;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.ProcessLocks;
import io.hintio.internal.threads.Attempts;
import io.hintio.internal.threads.Backoff;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One handle's turn to find the end of a file and write there, where the storage does not make that one step. Appenders
 * on all hosts take turns by locking one byte, and each new holder refreshes its view of the file. One write and one
 * stream may use it at a time.
 */
public final class AppendTurn {
    /** No file is long enough to have data there. */
    private static final long BYTE = Long.MAX_VALUE - 1;

    private static final long FIRST_RETRY_NANOS = 100_000;
    private static final long LONGEST_RETRY_NANOS = 10_000_000;

    /**
     * The handles of this process whose callers have locked the byte, as a lock on the whole file does. Such a lock keeps
     * other hosts' appenders out, and an append by its own program must not wait for it.
     */
    private static final Set<AppendTurn> LOCKED_BY_CALLER = ConcurrentHashMap.newKeySet();

    private final OpenFile file;

    /** Held over each attempt and each end. A stream and a write share the turn, since their descriptor has one lock. */
    private final Object guard = new Object();

    private boolean heldForStream;
    private volatile boolean heldForOneWrite;
    private @Nullable HintIOException refusal;

    /** The file whose closes in this process wait for the turn to end. */
    private FileInfo.@Nullable Identity delayingCloses;

    AppendTurn(OpenFile file) {
        this.file = file;
    }

    /**
     * The attempts to get the turn, which {@link #end} must follow unless they fail.
     *
     * @param brief whether it is for one write. A stream may last for ever, and its source may close the file, so no
     *     close can wait for it.
     * @param indispensable whether to fail if the storage refuses locks, and not to go on without one
     */
    public Attempts begin(boolean brief, boolean indispensable, BooleanSupplier cancelled) {
        Backoff backoff = new Backoff(FIRST_RETRY_NANOS, LONGEST_RETRY_NANOS);
        return () -> {
            if (cancelled.getAsBoolean() || file.isClosing()) {
                throw new HintIOException(ErrorClass.CLOSED, "the file was closed before its turn to append came");
            }
            synchronized (guard) {
                if (!file.isRegular() || tryBegin(brief, indispensable)) {
                    return Attempts.DONE;
                }
            }
            if (backoff.hasLasted(file.resources().lockTimeout())) {
                throw new HintIOException(
                        ErrorClass.IO,
                        "the end of the file stayed locked for HINTIO_LOCK_TIMEOUT, by another appender or a lock on the whole file");
            }
            return backoff.nextPauseNanos();
        };
    }

    private boolean tryBegin(boolean brief, boolean indispensable) {
        HintIOException noLocks = refusal;
        if (noLocks != null && indispensable) {
            throw noLocks.withReason(noLocks.reason());
        }
        if (noLocks != null || isLockedByCaller()) {
            file.cacheRefresh.ifNeeded();
            return true;
        }
        if (brief && !delayCloses()) {
            return false;
        }
        if (isHeld()) {
            setHeld(brief, true);
            return true;
        }
        try {
            setHeld(
                    brief,
                    Controls.patiently(() -> file.descriptors().buffered().tryLock(BYTE, 1, true)));
        } catch (HintIOException failure) {
            if (!RangeLocks.meansNoLocks(failure)) {
                throw failure;
            }
            refusal = failure;
        } finally {
            if (!isHeld()) {
                allowCloses();
            }
        }
        if (!isHeld()) {
            return refusal != null && tryBegin(brief, indispensable);
        }
        file.counters().countLock();
        try {
            file.cacheRefresh.afterLock();
        } catch (HintIOException stale) {
            throw Failures.after(() -> end(brief), stale);
        }
        return true;
    }

    /** Blocks. */
    public void end(boolean brief) {
        synchronized (guard) {
            boolean wasHeld = isHeld();
            setHeld(brief, false);
            try {
                if (wasHeld && !isHeld()) {
                    Controls.performPatiently(
                            () -> file.descriptors().buffered().unlock(BYTE, 1));
                }
            } finally {
                if (brief) {
                    allowCloses();
                }
            }
        }
    }

    private boolean isHeld() {
        return heldForStream || heldForOneWrite;
    }

    private void setHeld(boolean brief, boolean held) {
        if (brief) {
            heldForOneWrite = held;
        } else {
            heldForStream = held;
        }
    }

    /** Whether a write is being appended under the lock, so that it needs none of its own on NFS. */
    boolean guardsWrite() {
        // A lock of its own would wait for the one that its program holds.
        return heldForOneWrite || (file.spec().has(Mode.APPEND) && file.hasDescriptors() && isLockedByCaller());
    }

    /** Notes a lock that the file's caller has taken or given up. One that covers the byte stands in for the turn. */
    void noteCallersLock(long offset, long length, boolean taken) {
        if (offset <= BYTE && (length == 0 || length > BYTE - offset)) {
            if (taken) {
                LOCKED_BY_CALLER.add(this);
            } else {
                forgetCallersLock();
            }
        }
    }

    void forgetCallersLock() {
        if (!LOCKED_BY_CALLER.isEmpty()) {
            LOCKED_BY_CALLER.remove(this);
        }
    }

    private boolean isLockedByCaller() {
        Optional<FileInfo.Identity> own = file.descriptors().buffered().identity();
        for (AppendTurn other : LOCKED_BY_CALLER) {
            if (other.equals(this)
                    || (own.isPresent()
                            && own.equals(other.file.descriptors().buffered().identity()))) {
                return true;
            }
        }
        return false;
    }

    /** The JDK's locks are lost when the process closes any descriptor of the file. False if a close is under way. */
    private boolean delayCloses() {
        FileInfo.Identity identity = file.descriptors().buffered().identity().orElse(null);
        if (identity == null || file.spec().locking().offered()) {
            return true;
        }
        delayingCloses = ProcessLocks.tryBeginLock(identity) ? identity : null;
        return delayingCloses != null;
    }

    private void allowCloses() {
        if (delayingCloses != null) {
            ProcessLocks.endLock(delayingCloses);
            delayingCloses = null;
        }
    }
}
