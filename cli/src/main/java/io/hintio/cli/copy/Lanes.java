package io.hintio.cli.copy;

import java.util.concurrent.Semaphore;

/** Runs one thread's tasks side by side, a bounded number at a time. The close waits for them. They must not throw. */
final class Lanes implements AutoCloseable {
    private final int count;
    private final Semaphore free;

    Lanes(int count) {
        this.count = count;
        this.free = new Semaphore(count);
    }

    /** Waits for a free lane, and starts the task in it. */
    void run(Runnable task) {
        Runnable inLane = () -> {
            try {
                task.run();
            } finally {
                free.release();
            }
        };
        free.acquireUninterruptibly();
        try {
            Contents.THREADS.execute(inLane);
        } catch (OutOfMemoryError noThread) {
            inLane.run();
        }
    }

    @Override
    public void close() {
        free.acquireUninterruptibly(count);
    }
}
