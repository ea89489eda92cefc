package io.hintio.hadoop.internal.commit;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The work that runs behind one attempt, and its first failure, which every later call of the attempt reports. */
final class Behind {
    private final Semaphore slots = new Semaphore(Calls.AT_A_TIME);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** Waits while too many steps are in flight. The future never fails. */
    CompletableFuture<Void> later(Calls.Step step) {
        slots.acquireUninterruptibly();
        try {
            return CompletableFuture.runAsync(() -> takeSlot(step), Calls.THREADS);
        } catch (OutOfMemoryError noThread) {
            takeSlot(step);
            return CompletableFuture.completedFuture(null);
        }
    }

    private void takeSlot(Calls.Step step) {
        try {
            step.take();
        } catch (IOException | RuntimeException | Error thrown) {
            fail(thrown);
        } finally {
            slots.release();
        }
    }

    /** Takes a step on the task's thread. Its failure also fails the commit, in case the task ignores it. */
    void here(Calls.Step step) throws IOException {
        try {
            step.take();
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

    void check() throws IOException {
        Calls.rethrow(failure.get());
    }
}
