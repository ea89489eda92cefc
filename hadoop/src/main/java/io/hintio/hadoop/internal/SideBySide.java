package io.hintio.hadoop.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes many blocking calls at once, so that their round trips to a server overlap. */
public final class SideBySide {
    public static final int AT_A_TIME = 32;

    /**
     * It has no limit on threads, so that one caller's hung mount holds up no other, and a task may wait for another. Idle
     * threads end soon, since nobody closes it.
     */
    public static final Executor HELPERS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 50, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "hintio-side-by-side");
                thread.setDaemon(true);
                return thread;
            });

    private static final Executor HERE = Runnable::run;

    /** What is asked about each item. */
    @FunctionalInterface
    public interface Call<A, R> {
        R make(A argument) throws IOException;
    }

    /** What is done with each item. */
    @FunctionalInterface
    public interface ForEach<A> {
        void make(A argument) throws IOException;
    }

    /** A call that is under way, or has ended. An interrupt does not end a wait for it. */
    public record Started<R extends @Nullable Object>(CompletableFuture<R> future) {
        /** Gives the call's result, or throws its failure as it is. */
        public R join() throws IOException {
            try {
                return future.join();
            } catch (CompletionException wrapped) {
                throw unwrapped(wrapped);
            }
        }

        /** Waits for the call's end. Returns whether it worked. */
        public boolean await() {
            return future.handle((value, failure) -> failure == null).join();
        }
    }

    private SideBySide() {}

    /**
     * Starts a call that the caller's next one is to overlap.
     *
     * @param local whether it goes to a local disk. It is then made at once, which costs less than handing it over.
     */
    public static <R extends @Nullable Object> Started<R> start(boolean local, Failures.Call<R> call) {
        CompletableFuture<R> future = new CompletableFuture<>();
        Runnable task = () -> {
            try {
                future.complete(call.make());
            } catch (IOException | RuntimeException | Error failure) {
                future.completeExceptionally(failure);
            }
        };
        try {
            (local ? HERE : HELPERS).execute(task);
        } catch (OutOfMemoryError noThread) {
            task.run();
        }
        return new Started<>(future);
    }

    /** Makes both changes, even if one fails. The first one's failure goes before the second's. */
    public static void both(boolean local, Failures.Change first, Failures.Change second) throws IOException {
        Started<Boolean> other = start(local, () -> {
            second.make();
            return true;
        });
        try {
            first.make();
        } finally {
            other.await();
        }
        other.join();
    }

    private static IOException unwrapped(CompletionException wrapped) {
        if (wrapped.getCause() instanceof IOException failure) {
            return failure;
        }
        if (wrapped.getCause() instanceof Error fatal) {
            throw fatal;
        }
        throw wrapped.getCause() instanceof RuntimeException failure ? failure : wrapped;
    }

    /** As {@link #each}, and gives the results in order. */
    public static <A, R> List<R> map(List<A> arguments, Call<A, R> call) throws IOException {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(arguments.size());
        each(IntStream.range(0, arguments.size()).boxed().toList(), i -> results.set(i, call.make(arguments.get(i))));
        return IntStream.range(0, arguments.size()).mapToObj(results::get).toList();
    }

    /**
     * Each thread takes a run of neighbouring items. A failure stops the rest, but is thrown only when no call is in
     * flight any more, so that the caller can undo what was done.
     */
    public static <A> void each(List<A> arguments, ForEach<A> call) throws IOException {
        int threads = Math.min(AT_A_TIME, arguments.size());
        AtomicBoolean failed = new AtomicBoolean();
        List<Started<Boolean>> runs = new ArrayList<>();
        for (long i = threads - 1L; i >= 0; i--) {
            List<A> run = arguments.subList(
                    (int) (i * arguments.size() / threads), (int) ((i + 1) * arguments.size() / threads));
            runs.add(start(i == 0, () -> inTurn(run, call, failed)));
        }
        runs.forEach(Started::await);
        for (Started<Boolean> run : runs) {
            run.join();
        }
    }

    private static <A> boolean inTurn(List<A> arguments, ForEach<A> call, AtomicBoolean failed) throws IOException {
        try {
            for (int i = 0; i < arguments.size() && !failed.get(); i++) {
                call.make(arguments.get(i));
            }
            return true;
        } catch (IOException | RuntimeException | Error failure) {
            failed.set(true);
            throw failure;
        }
    }
}
