package io.hintio.cli.copy;

import io.hintio.BlockingFile;
import io.hintio.core.Info;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** What the copy of one file and that of a tree's file have in common. */
public final class Contents {
    /** Those who start them bound their number. */
    static final ExecutorService THREADS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 50, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), Contents::newThread);

    private Contents() {}

    /** A daemon, since a read from a dead server may never end. */
    static Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "hintio-copy");
        thread.setDaemon(true);
        return thread;
    }

    /** The hints for a source. A descriptor that was kept open may be that of a file which has since been replaced. */
    public static Info forSource(Info hints) {
        return hints.with("hintio_keep_open", "0");
    }

    /** Does the work and closes the target. If the work fails, the target replaces nothing. */
    public static <T> T committing(BlockingFile out, Supplier<T> work) {
        T result;
        try {
            result = work.get();
        } catch (RuntimeException | Error failure) {
            try {
                out.abort();
            } catch (RuntimeException later) {
                failure.addSuppressed(later);
            }
            throw failure;
        }
        out.close();
        return result;
    }

    /**
     * Has another thread do the work, so that an interrupt ends the wait even if the storage hangs.
     *
     * @throws CancellationException after an interrupt. The caller must then close the work's files, which ends it.
     */
    public static <T> T interruptibly(Supplier<T> work) {
        try {
            return THREADS.submit(work::get).get();
        } catch (InterruptedException signalled) {
            throw new CancellationException();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error fatal) {
                throw fatal;
            }
            throw failed.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(failed);
        }
    }
}
