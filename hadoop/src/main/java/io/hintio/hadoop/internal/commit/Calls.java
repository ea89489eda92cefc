package io.hintio.hadoop.internal.commit;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ways in which the committer makes its calls: side by side, or with a failure that it can bear. */
final class Calls {
    static final int AT_A_TIME = 32;

    /** It has no limit of its own, so that one job's hung mount holds up no other job. */
    static final Executor THREADS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "hintio-commit");
                thread.setDaemon(true);
                return thread;
            });

    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

    @FunctionalInterface
    interface Step {
        void take() throws IOException;
    }

    @FunctionalInterface
    interface Query<T> {
        T ask() throws IOException;
    }

    @FunctionalInterface
    interface ForEach<T> {
        void take(T item) throws IOException;
    }

    private Calls() {}

    /**
     * Each thread takes a run of neighbouring items. A failure stops the rest, but is thrown only when no call is in
     * flight any more, so that the caller can undo what was done.
     */
    static <T> void sideBySide(List<T> items, ForEach<T> call) throws IOException {
        int threads = Math.min(AT_A_TIME, items.size());
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        List<CompletableFuture<Void>> runs = new ArrayList<>();
        try {
            for (long i = threads - 1L; i >= 0; i--) {
                List<T> run = items.subList((int) (i * items.size() / threads), (int) ((i + 1) * items.size() / threads));
                runs.add(CompletableFuture.runAsync(() -> inTurn(run, call, failure), i == 0 ? Runnable::run : THREADS));
            }
        } finally {
            runs.forEach(CompletableFuture::join);
        }
        rethrow(failure.get());
    }

    private static <T> void inTurn(List<T> items, ForEach<T> call, AtomicReference<@Nullable Throwable> failure) {
        try {
            for (int i = 0; i < items.size() && failure.get() == null; i++) {
                call.take(items.get(i));
            }
        } catch (IOException | RuntimeException | Error thrown) {
            failure.compareAndSet(null, thrown);
        }
    }

    /** Throws another thread's failure anew, so that the trace shows both threads. */
    static void rethrow(@Nullable Throwable failure) throws IOException {
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** Turns hintio's unchecked failure into the checked one that Hadoop's callers expect. */
    static <T> T checked(Query<T> query) throws IOException {
        try {
            return query.ask();
        } catch (HintIOException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    static void run(Step step) throws IOException {
        checked(() -> unless(step));
    }

    /** Returns false if the step failed with one of these errors. */
    static boolean unless(Step step, Errno... expected) throws IOException {
        try {
            step.take();
            return true;
        } catch (HintIOException failure) {
            if (is(failure, expected)) {
                return false;
            }
            throw failure;
        }
    }

    /** For a step whose failure a later step makes up for. Returns whether it worked. */
    static boolean quietly(Step step) {
        try {
            step.take();
            return true;
        } catch (IOException | HintIOException failure) {
            LOG.debug("A clean-up failed", failure);
            return false;
        }
    }

    /** For a clean-up whose failure leaves only hidden files, and so must not fail the job. */
    static void tidy(Step step) {
        try {
            unless(step, Errno.ENOENT);
        } catch (IOException | HintIOException failure) {
            LOG.warn("Hidden files of this job are left behind: {}", failure.getMessage());
        }
    }

    static boolean is(HintIOException failure, Errno... errnos) {
        return failure.errno().filter(List.of(errnos)::contains).isPresent();
    }
}
