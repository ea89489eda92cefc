package io.hintio.internal.file;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Counts the {@link FileCalls} that use a file's descriptors, so that its close can wait for them. Any thread may use it. */
public final class CallsInFlight {
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicReference<@Nullable Runnable> whenIdle = new AtomicReference<>();

    // Guarded by this.
    private @Nullable Runnable whenEnded;
    private boolean ended;

    CallsInFlight() {}

    void enter() {
        count.incrementAndGet();
    }

    void leave() {
        if (count.decrementAndGet() == 0 && whenIdle.get() != null) {
            runWhenIdle();
        }
    }

    int count() {
        return count.get();
    }

    /** For a file that is closing: runs the task, on any thread, once no call is in flight. */
    void whenIdle(Runnable task) {
        whenIdle.set(task);
        if (count.get() == 0) {
            runWhenIdle();
        }
    }

    private void runWhenIdle() {
        Runnable task = whenIdle.getAndSet(null);
        if (task != null) {
            task.run();
        }
    }

    /** Runs the task, on any thread, once the file is closing and its last call has ended. It takes only one task. */
    public void whenEnded(Runnable task) {
        synchronized (this) {
            if (!ended) {
                whenEnded = task;
                return;
            }
        }
        task.run();
    }

    void ended() {
        Runnable task;
        synchronized (this) {
            ended = true;
            task = whenEnded;
        }
        if (task != null) {
            task.run();
        }
    }
}
