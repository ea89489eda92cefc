package io.hintio.internal.runtime;

import io.hintio.spi.Completion;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The threads for calls that may wait for storage. They are never interrupted, as that closes a FileChannel. */
public final class BlockingPool implements Executor {
    private static final AtomicInteger THREAD_NUMBERS = new AtomicInteger();
    private static final long IDLE_SECONDS = 30;

    private final ThreadPoolExecutor threads;

    /** The backlog needs no bound of its own, since the mounts' queues limit what gets here. */
    public BlockingPool(int maxThreads) {
        HandOff backlog = new HandOff();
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
        Thread thread = new Thread(task, "hintio-blocking-" + THREAD_NUMBERS.incrementAndGet());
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

    @Override
    public void execute(Runnable task) {
        threads.execute(task);
    }

    /** Runs the work at each subscription and signals on the pool. Cancel does not stop it. Null means empty. */
    public <T> Mono<T> call(Callable<@Nullable T> work) {
        return call(this, work);
    }

    /** The same on any executor. */
    public static <T> Mono<T> call(Executor threads, Callable<@Nullable T> work) {
        return Mono.create(sink -> threads.execute(() -> {
            T result;
            try {
                result = work.call();
            } catch (Throwable failure) {
                sink.error(Failures.of(failure));
                return;
            }
            sink.success(result);
        }));
    }

    /** As {@link #call}, for work without a result. */
    public Mono<Void> run(Task work) {
        return call(() -> {
            work.run();
            return null;
        });
    }

    /** Runs a driver's blocking primitive and reports it to the completion. */
    public void complete(Completion completion, Primitive primitive) {
        complete(this, completion, primitive);
    }

    /** The same on any executor, for drivers, which know the pool only as that. */
    public static void complete(Executor pool, Completion completion, Primitive primitive) {
        pool.execute(() -> {
            long result;
            try {
                result = primitive.call();
            } catch (Throwable failure) {
                completion.fail(Failures.of(failure));
                return;
            }
            completion.succeed(result);
        });
    }

    /** Lets the threads end once their work is done. */
    public void shutdown() {
        threads.shutdown();
    }

    /** Blocking work. */
    @FunctionalInterface
    public interface Task {
        /** Does it. */
        void run() throws IOException;
    }

    /** A blocking call with a count or a size as its result. */
    @FunctionalInterface
    public interface Primitive {
        /** Makes it. */
        long call() throws IOException;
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
