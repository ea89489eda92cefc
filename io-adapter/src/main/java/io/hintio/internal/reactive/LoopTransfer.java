package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.internal.file.DirectIo;
import io.hintio.internal.file.Transfer;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Attempts;
import io.hintio.spi.LoopCalls;
import org.jspecify.annotations.Nullable;

/**
 * Drives a {@link Transfer} from a file's loop. The driver's {@link LoopCalls} get the first attempt at each call, and
 * what they decline is made on one of the mount's threads.
 */
public final class LoopTransfer extends DriverCall implements LoopCalls.Completion<Long> {
    private final Transfer transfer;
    private final boolean write;
    private final @Nullable LoopCalls driverOnLoop;
    private final Outcome outcome;

    // These describe the current call.
    private @Nullable DirectIo gate;
    private State state = State.PLANNED;
    private boolean declined;

    private enum State {
        PLANNED,
        /** It waits for another call of this file to give its staging buffer back. */
        POSTPONED,
        PREPARED,
        /** The driver has just declined it. */
        RETURNED
    }

    private LoopTransfer(LoopFile file, Transfer transfer, boolean write, Outcome outcome) {
        super(file, write ? "write" : "read");
        this.transfer = transfer;
        this.write = write;
        this.driverOnLoop = file.driverOnLoop();
        this.outcome = outcome;
    }

    /**
     * Moves {@code length} bytes between the file at {@code offset} and the memory at {@code at}, for a running
     * operation that is not a parent. The outcome is never told before this returns. Its count is short only at the
     * end of the file, on a failure, or if the operation was cancelled.
     */
    public static void start(
            Operation operation, boolean write, long offset, Memory memory, long at, long length, Outcome outcome) {
        Transfer transfer = new Transfer(
                operation.file.plain(), operation, write, offset, memory, at, length, Transfer.MAX_STAGED_BYTES);
        new LoopTransfer(operation.file, transfer, write, outcome).next();
    }

    private void next() {
        state = State.PLANNED;
        declined = false;
        gate = transfer.plan();
        if (gate == null) {
            file.calls.submit(this);
        } else {
            gate.enter(transfer.isDirect(), () -> file.loop().run(() -> file.calls.submit(this)));
        }
    }

    @Override
    boolean needsThread() {
        return driverOnLoop == null || declined;
    }

    @Override
    void issue() {
        if (!transfer.hasCall() || (state == State.PLANNED && !prepare())) {
            end(0, null);
        } else if (driverOnLoop == null || declined) {
            make(transfer::call);
        } else {
            transfer.attempt(driverOnLoop, this);
        }
    }

    private boolean prepare() {
        try {
            state = transfer.prepare(file.stagingTurns.isTaken()) ? State.PREPARED : State.POSTPONED;
        } finally {
            if (transfer.isStaged()) {
                file.stagingTurns.taken();
            }
        }
        if (state == State.PREPARED) {
            file.counters().callBegan(write);
        }
        return state == State.PREPARED;
    }

    @Override
    public void succeed(Long count) {
        end(count, null);
    }

    @Override
    public void fail(HintIOException failure) {
        end(0, failure);
    }

    @Override
    public void decline() {
        state = State.RETURNED;
        end(0, null);
    }

    @Override
    void completed(long result, @Nullable HintIOException failure) {
        if (state == State.RETURNED) {
            state = State.PREPARED;
            declined = true;
            file.calls.submit(this);
            return;
        }
        if (gate != null) {
            gate.leave();
        }
        if (state == State.POSTPONED) {
            file.stagingTurns.await(this::next);
            return;
        }
        if (state == State.PREPARED) {
            file.counters().callsEnded(write, 1, result);
        }
        if (transfer.isStaged()) {
            file.stagingTurns.returned();
        }
        try {
            proceed(result, failure);
        } finally {
            file.stagingTurns.wakeOne();
        }
    }

    private void proceed(long result, @Nullable HintIOException failure) {
        long pause;
        try {
            pause = transfer.completed(result, failure);
            if (pause > 0) {
                file.loop().schedule(this::next, pause);
            }
        } catch (Throwable thrown) {
            outcome.ended(transfer.done(), Failures.of(thrown));
            return;
        }
        if (pause == Attempts.DONE) {
            outcome.ended(transfer.done(), null);
        } else if (pause == 0) {
            next();
        }
    }
}
