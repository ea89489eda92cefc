package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.ProcessLocks;
import io.hintio.spi.DriverFile;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One handle's turn to find the end of a file and write there, where the storage does not make that one step. Appenders
 * on all hosts take turns by locking one byte, and each new holder refreshes its view of the file. Loop only, but for the
 * methods that give a {@code Mono}.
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

    // A stream and one write may hold the turn together, since their descriptor has only one lock.
    private boolean heldForStream;
    private volatile boolean heldForOneWrite;
    private boolean unlocking;
    private @Nullable HintIOException refusal;

    /** The file whose closes in this process wait for the turn to end. */
    private FileInfo.@Nullable Identity delayingCloses;

    AppendTurn(OpenFile file) {
        this.file = file;
    }

    /**
     * Waits for the turn of one write, which {@link #end()} must follow unless this fails.
     *
     * @param indispensable whether to fail if the storage refuses locks, and not to go on without one
     */
    public Mono<Void> begin(boolean indispensable) {
        return new OperationMono(file, "append", () -> new Wait(true, indispensable)).then();
    }

    public Mono<Void> end() {
        return Controls.operation(file, Operation.Kind.FENCE, "append", done -> end(true, done))
                .doOnError(neverStarted -> file.loop().runUnlessEnded(this::allowCloses))
                .then();
    }

    /** The child that waits for the turn of a stream. {@link #end(Outcome)} must follow it, unless it fails. */
    Operation beginStream() {
        return new Wait(false, false);
    }

    void end(Outcome outcome) {
        end(false, outcome);
    }

    private void end(boolean brief, Outcome outcome) {
        boolean wasHeld = isHeld();
        setHeld(brief, false);
        Outcome ended = (ignored, failure) -> {
            if (brief) {
                allowCloses();
            }
            outcome.ended(0, failure);
        };
        if (wasHeld && !isHeld()) {
            unlocking = true;
            ControlCall.make(file, "unlock", (driver, done) -> driver.unlock(BYTE, 1, done), (ignored, failure) -> {
                unlocking = false;
                ended.ended(0, failure);
            });
        } else {
            ended.ended(0, null);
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

    /** Whether a write is being appended under the lock, so that it needs none of its own on NFS. From any thread. */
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

    private final class Wait extends Operation {
        /** A stream may last for ever, and its source may close the file, so no close can wait for it. */
        private final boolean brief;

        private final boolean indispensable;
        private final long began = System.nanoTime();
        private long retryNanos = FIRST_RETRY_NANOS;

        Wait(boolean brief, boolean indispensable) {
            super(AppendTurn.this.file, Kind.AFTER_WRITES, "append", 0, 0);
            this.brief = brief;
            this.indispensable = indispensable;
        }

        @Override
        protected void start() {
            if (file.descriptors().buffered().kind() != DriverFile.Kind.REGULAR) {
                end(0, null);
            } else if (isCancelled() || file.isClosing()) {
                end(0, new HintIOException(ErrorClass.CLOSED, "the file was closed before its turn to append came"));
            } else if (refusal != null && indispensable) {
                end(0, refusal.withReason(refusal.reason()));
            } else if (refusal != null || isLockedByCaller()) {
                CacheRefresh.ifNeeded(file, this::end);
            } else if (unlocking || (brief && !delayCloses())) {
                retry();
            } else if (isHeld()) {
                setHeld(brief, true);
                end(0, null);
            } else {
                ControlCall.make(file, "lock", (driver, done) -> driver.tryLock(BYTE, 1, true, done), this::tried);
            }
        }

        private void tried(long granted, @Nullable HintIOException failure) {
            if (failure == null && granted != 0) {
                setHeld(brief, true);
                file.counters().locks++;
                CacheRefresh.afterLock(file, (ignored, stale) -> {
                    if (stale == null) {
                        end(0, null);
                    } else {
                        AppendTurn.this.end(brief, (alsoIgnored, stuck) -> end(0, stale));
                    }
                });
                return;
            }
            allowCloses();
            if (failure == null) {
                retry();
            } else if (Failures.is(failure, Errno.ENOLCK, Errno.ENOSYS, Errno.EOPNOTSUPP, Errno.EINVAL)) {
                refusal = failure;
                start();
            } else {
                end(0, failure);
            }
        }

        private void retry() {
            if (System.nanoTime() - began > file.resources().lockTimeout().toNanos()) {
                end(
                        0,
                        new HintIOException(
                                ErrorClass.IO,
                                "the end of the file stayed locked for HINTIO_LOCK_TIMEOUT, by another appender or a lock on the whole file"));
            } else {
                file.loop().schedule(this::start, retryNanos);
                retryNanos = Math.min(2 * retryNanos, LONGEST_RETRY_NANOS);
            }
        }
    }
}
