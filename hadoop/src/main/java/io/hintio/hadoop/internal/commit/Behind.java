package io.hintio.hadoop.internal.commit;

import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The work that runs behind one attempt, and its first failure, which every later call of the attempt reports. */
final class Behind {
    private final Semaphore slots = new Semaphore(SideBySide.AT_A_TIME);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** Waits while too many steps are in flight. */
    SideBySide.Started<Boolean> later(Failures.Change step) {
        slots.acquireUninterruptibly();
        return SideBySide.start(false, () -> takeSlot(step));
    }

    private boolean takeSlot(Failures.Change step) throws IOException {
        try {
            here(step);
            return true;
        } finally {
            slots.release();
        }
    }

    /** Takes a step on the task's thread. Its failure also fails the commit, in case the task ignores it. */
    void here(Failures.Change step) throws IOException {
        try {
            step.make();
        } catch (IOException | RuntimeException | Error thrown) {
            fail(thrown);
            throw thrown;
        }
    }

    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    /** Throws the failure anew, so that the trace shows both threads. */
    void check() throws IOException {
        Throwable first = failure.get();
        if (first instanceof Error error) {
            throw error;
        } else if (first != null) {
            throw new IOException(first.getMessage(), first);
        }
    }
}
