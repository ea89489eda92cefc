package io.hintio.cli.copy;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs one thread's tasks side by side, a bounded number at a time. The close waits for them. They must not throw. */
final class Lanes implements AutoCloseable {
    /** A lane that finds its next task waiting saves two thread switches. */
    private static final int MAX_UNFINISHED = 128;

    private final Semaphore room = new Semaphore(MAX_UNFINISHED);

    // Guarded by this.
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int idleLanes;

    Lanes(int count) {
        this.idleLanes = count;
    }

    /** Waits if too many tasks are unfinished. */
    void run(Runnable task) {
        room.acquireUninterruptibly();
        if (takesLane(task)) {
            try {
                Contents.THREADS.execute(() -> workFrom(task));
            } catch (OutOfMemoryError noThread) {
                workFrom(task);
            }
        }
    }

    private synchronized boolean takesLane(Runnable task) {
        if (idleLanes == 0) {
            waiting.add(task);
            return false;
        }
        idleLanes--;
        return true;
    }

    private void workFrom(Runnable first) {
        for (Runnable task = first; task != null; task = next()) {
            try {
                task.run();
            } catch (RuntimeException | Error broken) {
                Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), broken);
            }
            room.release();
        }
    }

    private synchronized @Nullable Runnable next() {
        idleLanes += waiting.isEmpty() ? 1 : 0;
        return waiting.poll();
    }

    @Override
    public void close() {
        room.acquireUninterruptibly(MAX_UNFINISHED);
    }
}
