package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.internal.file.Counters;
import io.hintio.internal.file.Faults;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.Resources;
import io.hintio.internal.mount.QueuedMethod;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An open file as the reactive API has it: with the loop on which its operations are ordered. Any thread may call
 * {@link #submit} and the accessors. Only that loop may use the rest.
 */
public final class LoopFile implements Order {
    final Schedule schedule;
    final CallQueue calls;
    final StagingTurns stagingTurns = new StagingTurns();

    private final OpenFile plain;
    private final Loop loop;
    private final Backlog backlog;
    private final @Nullable LoopCalls driverOnLoop;
    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicInteger hopping = new AtomicInteger();

    private boolean opening;
    private volatile boolean draining;

    private LoopFile(OpenFile plain, Loop loop) {
        this.plain = plain;
        this.loop = loop;
        this.backlog = new Backlog(loop);
        this.driverOnLoop = loop.callsOf(plain.spec().driver());
        this.schedule = new Schedule(this, plain.spec().driver().queueDepth());
        this.calls = new CallQueue(this);
    }

    /** The file's reactive side. If it has none yet, it gets one on this loop. */
    public static LoopFile of(OpenFile plain, Loop loop) {
        return (LoopFile) plain.orderOrElse(() -> new LoopFile(plain, loop));
    }

    public Backlog backlog() {
        return backlog;
    }

    /** Queues a user's operation, or refuses it. The outcome is told once, on the loop unless that has ended. */
    public void submit(Operation operation, Outcome outcome) {
        operation.outcome = outcome;
        boolean overloaded = pending.incrementAndGet() > resources().maxQueued();
        // What was submitted before the close began still runs, even if the loop gets to it only afterwards.
        HintIOException misuse =
                plain.misuse(operation.kind.reads(), operation.kind.writes(), operation.start, operation.end);
        if (hasTurn()) {
            admit(operation, misuse, overloaded);
            return;
        }
        try {
            inOrder(() -> admit(operation, misuse, overloaded));
        } catch (RejectedExecutionException ended) {
            tell(operation, 0, named(operation, OpenFile.closedFailure()));
        }
    }

    void submitChild(Operation operation, Outcome outcome) {
        operation.outcome = outcome;
        pending.incrementAndGet();
        schedule.add(operation);
    }

    /** Runs the task on the loop, after every call that any thread made before this one. */
    public void inOrder(Runnable task) {
        if (hasTurn()) {
            task.run();
            return;
        }
        hopping.incrementAndGet();
        loop.execute(() -> {
            hopping.decrementAndGet();
            task.run();
        });
    }

    private boolean hasTurn() {
        return loop.inLoop() && hopping.get() == 0;
    }

    private void admit(Operation operation, @Nullable HintIOException misuse, boolean overloaded) {
        if (misuse != null || draining) {
            tell(operation, 0, named(operation, misuse != null ? misuse : OpenFile.closedFailure()));
            return;
        }
        HintIOException refusal = overloaded
                ? new HintIOException(
                        ErrorClass.OVERLOADED,
                        resources().maxQueued() + " operations are unfinished (HINTIO_MAX_QUEUED)")
                : plain.stall();
        if (refusal == null) {
            schedule.add(operation);
        } else {
            finish(operation, 0, refusal);
        }
    }

    void finish(Operation operation, long result, @Nullable HintIOException cause) {
        HintIOException failure = cause == null ? null : named(operation, cause);
        if (operation.kind.writes() && !(operation instanceof CallersTurn)) {
            noteEndOfWrite(operation, failure);
        }
        tell(operation, result, failure);
    }

    private void noteEndOfWrite(Operation write, @Nullable HintIOException failure) {
        Faults faults = plain.faults();
        // Skip a stream's failure of class IO: either a child write has already recorded it, or it came from the
        // stream's source, which a sync does not report.
        if (failure != null && (write.streamOffset() == Faults.NO_STREAM || failure.errorClass() != ErrorClass.IO)) {
            faults.writeFailed(failure);
        }
        // Only the parent records damage and repairs, since a retry may be cut into different child writes.
        if (write.isChild()) {
            return;
        }
        if (failure != null || write.isCancelled()) {
            faults.damaged(
                    write.pieces(), write.streamOffset(), write.sequence, failure, draining || write.isCancelled());
        } else if (faults.hasDamage()) {
            faults.repaired(write.pieces(), write.streamOffset(), write.sequence);
        }
    }

    private void tell(Operation operation, long result, @Nullable HintIOException failure) {
        pending.decrementAndGet();
        Failures.guarded(operation::release);
        Failures.guarded(() -> requireNonNull(operation.outcome).ended(result, failure));
    }

    private HintIOException named(Operation operation, HintIOException failure) {
        return Failures.during(operation.name, spec().name(), failure);
    }

    /** Whether operations can start. If the file's open was deferred, the first call of this method starts it. */
    boolean readyForCalls() {
        boolean ready = plain.hasDescriptors() || plain.brokenBy() != null;
        if (!ready && !opening) {
            opening = true;
            QueuedMethod.start(
                    plain::openDeferred,
                    (opened, failure) -> loop.execute(() -> {
                        if (opened != null) {
                            plain.adopt(opened);
                        } else {
                            plain.faults().breakFile(Failures.during("open", spec().name(), requireNonNull(failure)));
                        }
                        schedule.advance();
                    }));
        }
        return ready;
    }

    /** The driver's calls for this file's loop, if it has any that serve the file. */
    @Nullable
    LoopCalls driverOnLoop() {
        return driverOnLoop != null && driverOnLoop.serves(plain.descriptors().buffered()) ? driverOnLoop : null;
    }

    @Override
    public Runnable awaitTurn(String operation, Kind kind, long start, long end) {
        return new CallersTurn(this, kind, operation, start, end).await();
    }

    @Override
    public void drain(Runnable then) {
        try {
            inOrder(() -> {
                draining = true;
                schedule.fileClosing();
                schedule.whenSettled(then);
            });
        } catch (RejectedExecutionException loopEnded) {
            then.run();
        }
    }

    @Override
    public void tryClose(DriverFile descriptor, LoopCalls.Completion<@Nullable Void> completion) {
        LoopCalls driver = loop.inLoop() ? driverOnLoop() : null;
        if (driver == null) {
            completion.decline();
            return;
        }
        try {
            driver.close(descriptor, completion);
        } catch (Throwable thrown) {
            completion.fail(Failures.of(thrown));
        }
    }

    @Override
    public int pendingOperations() {
        return pending.get();
    }

    public OpenFile plain() {
        return plain;
    }

    public Loop loop() {
        return loop;
    }

    public FileSpec spec() {
        return plain.spec();
    }

    public Resources resources() {
        return plain.resources();
    }

    public MergedHints hints() {
        return plain.hints();
    }

    public Counters counters() {
        return plain.counters();
    }
}
