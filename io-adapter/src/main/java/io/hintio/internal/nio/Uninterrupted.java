package io.hintio.internal.nio;

import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.internal.threads.Waiting;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps the calls of a {@code FileChannel} off the application's threads, since an interrupt would close the channel. */
final class Uninterrupted {
    /** It has at most one thread for each caller that waits. */
    private static final Executor THREADS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 50, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), BlockingPool::newThread);

    private Uninterrupted() {}

    static <T extends @Nullable Object> T run(Work<T> work) throws IOException {
        if (BlockingPool.isOwnThread()) {
            return work.run();
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        THREADS.execute(() -> {
            try {
                result.complete(work.run());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        return Waiting.join(result);
    }

    static void perform(Work.Task work) throws IOException {
        run(work);
    }
}
