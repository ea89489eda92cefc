package io.hintio.cli.copy;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that take the latest task first, so that a tree is worked on depth first and few of its directories wait. */
final class DepthFirst implements Executor, AutoCloseable {
    private final ThreadPoolExecutor threads;

    /** It starts all threads now, so that no task can be lost later for want of one. */
    DepthFirst(int count) {
        threads = new ThreadPoolExecutor(count, count, 0, TimeUnit.SECONDS, new Stack(), Contents::newThread);
        threads.prestartAllCoreThreads();
    }

    @Override
    public void execute(Runnable task) {
        threads.execute(task);
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private static final class Stack extends LinkedBlockingDeque<Runnable> {
        private static final long serialVersionUID = 1;

        @Override
        public boolean offer(Runnable task) {
            return offerFirst(task);
        }
    }
}
