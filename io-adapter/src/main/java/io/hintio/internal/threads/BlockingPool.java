package io.hintio.internal.threads;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The threads for calls that may wait for storage. They are never interrupted, as that closes a FileChannel. */
public final class BlockingPool implements Executor {
    private static final AtomicInteger THREAD_NUMBERS = new AtomicInteger();
    private static final long IDLE_SECONDS = 30;

    private final HandOff backlog = new HandOff();
    private final ThreadPoolExecutor threads;

    /** The backlog needs no bound of its own, since the mounts' queues limit what gets here. */
    public BlockingPool(int maxThreads) {
        threads = new ThreadPoolExecutor(
                1, maxThreads, IDLE_SECONDS, TimeUnit.SECONDS, backlog, BlockingPool::newThread, (task, pool) -> {
                    if (pool.isShutdown()) {
                        throw Failures.instanceClosed();
                    }
                    backlog.put(task);
                });
    }

    /** Raises the limit, if it is lower than this. */
    public synchronized void allowAtLeast(int count) {
        threads.setMaximumPoolSize(Math.max(count, threads.getMaximumPoolSize()));
    }

    /** A daemon thread, so that a forgotten {@code HintIO} does not keep the JVM alive. */
    public static Thread newThread(Runnable task) {
        Thread thread = new OwnThread(task);
        thread.setDaemon(true);
        return thread;
    }

    /** Runs a chore that can be put off on a new thread. Returns false if the system has no thread to spare. */
    public static boolean tryStart(Runnable chore) {
        try {
            newThread(chore).start();
            return true;
        } catch (OutOfMemoryError noThread) {
            return false;
        }
    }

    /** Starts the one thread that stays, so that work can go on even if the process may have no further threads. */
    public void keepOneThread() {
        threads.prestartCoreThread();
    }

    @Override
    public void execute(Runnable task) {
        try {
            threads.execute(task);
        } catch (OutOfMemoryError noThread) {
            if (threads.getPoolSize() == 0) {
                throw new HintIOException(
                        ErrorClass.OVERLOADED, "no thread can be started: " + noThread.getMessage(), null, noThread);
            }
            backlog.put(task);
        }
    }

    /** Runs a task that must not wait for the pool's threads, which may all hang, if another thread can be had. */
    public void executeApart(Runnable task) {
        if (!tryStart(task)) {
            execute(task);
        }
    }

    /** Whether the calling thread is one of hintio's own, which nobody interrupts. */
    public static boolean isOwnThread() {
        return Thread.currentThread() instanceof OwnThread;
    }

    /** Ends the idle threads, and from now on keeps none but the one that stays. Blocks for a moment. */
    public void dropIdleThreads() {
        threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        while (threads.getPoolSize() > threads.getActiveCount() + 1) {
            LockSupport.parkNanos(100_000);
        }
    }

    /** Lets the threads end once their work is done. */
    public void shutdown() {
        threads.shutdown();
    }

    private static final class OwnThread extends Thread {
        OwnThread(Runnable task) {
            super(task, "hintio-blocking-" + THREAD_NUMBERS.incrementAndGet());
        }
    }

    /**
     * A queue whose {@code offer} succeeds only if an idle thread takes the task. A {@code ThreadPoolExecutor} adds a
     * thread when {@code offer} fails, so the pool grows to its limit before any task waits in the queue.
     */
    private static final class HandOff extends LinkedTransferQueue<Runnable> {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task);
        }
    }
}
