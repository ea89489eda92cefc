package io.hintio.internal.threads;

import io.hintio.internal.runtime.Failures;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks one at a time, on a thread that it borrows while it has any. A task may wait for a counter in shared memory
 * to change. The strand looks at such counters itself between tasks, and leaves them to the {@link Lookout} when it gives
 * its thread back. So a busy strand switches no threads, and an idle one holds none.
 */
public final class Strand implements Executor {
    private static final long NAP_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

    private final Executor threads;
    private final long patienceNanos;

    // Guarded by this.
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private boolean running;
    private boolean closed;

    private volatile @Nullable Thread napping;

    /** Only for the running thread. */
    private final List<Waiter> waiters = new ArrayList<>();

    private static final class Waiter {
        final ByteBuffer memory;
        final int index;
        final long seen;
        final Runnable task;
        final Consumer<Throwable> failed;
        Lookout.@Nullable Watch watch;

        Waiter(ByteBuffer memory, int index, long seen, Runnable task, Consumer<Throwable> failed) {
            this.memory = memory;
            this.index = index;
            this.seen = seen;
            this.task = task;
            this.failed = failed;
        }
    }

    /** {@code patienceNanos} is how long it keeps its thread for a counter alone. */
    public Strand(Executor threads, long patienceNanos) {
        this.threads = threads;
        this.patienceNanos = patienceNanos;
    }

    /** From any thread. If no thread can be had, the caller's runs the task, since other ranks may depend on it. */
    @Override
    public void execute(Runnable task) {
        boolean start;
        synchronized (this) {
            if (closed) {
                return;
            }
            tasks.add(task);
            start = !running;
            running = true;
        }
        if (!start) {
            LockSupport.unpark(napping);
            return;
        }
        try {
            threads.execute(this::work);
        } catch (RuntimeException noThread) {
            work();
        }
    }

    /** From a task: runs another once the long at the index differs from {@code seen}, or {@code failed} if it cannot watch. */
    public void whenChanged(ByteBuffer memory, int index, long seen, Runnable task, Consumer<Throwable> failed) {
        waiters.add(new Waiter(memory, index, seen, task, failed));
    }

    /** From a task: stops looking at the counters, whose memory may then be freed. */
    public void forgetCounters() {
        for (Waiter waiter : waiters) {
            if (waiter.watch != null) {
                waiter.watch.cancel();
            }
        }
        waiters.clear();
    }

    /** From a task: drops all that is to come. */
    public void close() {
        forgetCounters();
        synchronized (this) {
            closed = true;
            tasks.clear();
        }
    }

    private void work() {
        do {
            long quietSince = System.nanoTime();
            while (true) {
                if (runNext()) {
                    quietSince = System.nanoTime();
                } else if (waiters.isEmpty() || System.nanoTime() - quietSince >= patienceNanos) {
                    break;
                } else {
                    napping = Thread.currentThread();
                    LockSupport.parkNanos(NAP_NANOS);
                    napping = null;
                }
            }
            leaveCountersToLookout();
        } while (!tryToStop());
    }

    private boolean runNext() {
        Runnable task;
        synchronized (this) {
            for (int i = waiters.size() - 1; i >= 0; i--) {
                Waiter waiter = waiters.get(i);
                if (waiter.memory.getLong(waiter.index) != waiter.seen) {
                    tasks.add(waiters.remove(i).task);
                    if (waiter.watch != null) {
                        waiter.watch.cancel();
                    }
                }
            }
            task = tasks.poll();
        }
        VarHandle.acquireFence();
        if (task != null) {
            Failures.guarded(task);
        }
        return task != null;
    }

    private void leaveCountersToLookout() {
        for (int i = waiters.size() - 1; i >= 0; i--) {
            Waiter waiter = waiters.get(i);
            try {
                if (waiter.watch == null) {
                    waiter.watch = Lookout.watch(waiter.memory, waiter.index, waiter.seen, () -> execute(() -> {}));
                }
            } catch (OutOfMemoryError noThread) {
                waiters.remove(i);
                execute(() -> waiter.failed.accept(noThread));
            }
        }
    }

    private synchronized boolean tryToStop() {
        running = !tasks.isEmpty();
        return !running;
    }
}
