package io.hintio.internal.names;

import io.hintio.internal.mount.Caller;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a {@link TreeWalk} on the thread that waits for it. */
final class BlockingReceiver<T> implements TreeWalk.Receiver<T> {
    private final Thread thread = Thread.currentThread();
    private final Consumer<T> each;

    /** Guarded by this. */
    private final Queue<Runnable> tasks = new ArrayDeque<>();

    private boolean ended;
    private @Nullable Throwable failure;

    BlockingReceiver(Consumer<T> each) {
        this.each = each;
    }

    void serve(TreeWalk<T> walk, Caller caller) {
        walk.wake();
        while (!ended) {
            nextTask().run();
            if (caller.isCancelled()) {
                walk.stop(Caller.cancelledFailure());
            }
        }
        if (failure != null) {
            throw failure instanceof RuntimeException unchecked ? unchecked : Failures.of(failure);
        }
    }

    private synchronized Runnable nextTask() {
        Waiting.until(this, () -> !tasks.isEmpty());
        return tasks.remove();
    }

    @Override
    public void run(Runnable task) {
        if (thread.equals(Thread.currentThread())) {
            task.run();
        } else {
            runLater(task);
        }
    }

    @Override
    public synchronized void runLater(Runnable task) {
        tasks.add(task);
        notifyAll();
    }

    @Override
    public boolean blocks() {
        return true;
    }

    @Override
    public boolean wantsMore() {
        return true;
    }

    @Override
    public void next(T entry) {
        each.accept(entry);
    }

    @Override
    public void end(@Nullable Throwable cause) {
        ended = true;
        failure = cause;
    }
}
