package io.hintio.hadoop;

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
import org.jspecify.annotations.Nullable;

/** Makes many blocking calls at once, so that their round trips to a server overlap. */
final class SideBySide {
    static final int AT_A_TIME = 32;

    /** It has no limit of its own, so that one caller's hung mount holds up no other caller. */
    private static final Executor HELPERS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "hintio-side-by-side");
                thread.setDaemon(true);
                return thread;
            });

    @FunctionalInterface
    interface Call<A, R> {
        R make(A argument) throws IOException;
    }

    /** A call that is under way, or has ended. An interrupt does not end a wait for it. */
    record Started<R extends @Nullable Object>(CompletableFuture<R> future) {
        /** Gives the call's result, or throws its failure as it is. */
        R join() throws IOException {
            try {
                return future.join();
            } catch (CompletionException wrapped) {
                throw unwrapped(wrapped);
            }
        }

        /** Waits for the call's end. Returns whether it worked. */
        boolean await() {
            return future.handle((value, failure) -> failure == null).join();
        }
    }

    private SideBySide() {}

    /**
     * Starts a call that the caller's next one is to overlap.
     *
     * @param local whether it goes to a local disk. It is then made at once, which costs less than handing it over.
     */
    static <R extends @Nullable Object> Started<R> start(boolean local, Failures.Call<R> call) {
        CompletableFuture<R> future = new CompletableFuture<>();
        Runnable task = () -> {
            try {
                future.complete(call.make());
            } catch (IOException | RuntimeException | Error failure) {
                future.completeExceptionally(failure);
            }
        };
        if (local) {
            task.run();
        } else {
            HELPERS.execute(task);
        }
        return new Started<>(future);
    }

    /** Makes both changes, even if one fails. The first one's failure goes before the second's. */
    static void both(boolean local, Failures.Change first, Failures.Change second) throws IOException {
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

    /** Gives the results in order, or throws a call's failure as it is. An interrupt does not end the wait. */
    static <A, R> List<R> map(List<A> arguments, Call<A, R> call) throws IOException {
        int lanes = Math.min(AT_A_TIME, arguments.size());
        if (lanes <= 1) {
            return lanes == 0 ? List.of() : List.of(call.make(arguments.get(0)));
        }
        AtomicBoolean givenUp = new AtomicBoolean();
        List<CompletableFuture<List<R>>> shares = new ArrayList<>();
        try {
            for (long lane = 0; lane < lanes; lane++) {
                List<A> share = arguments.subList(
                        (int) (lane * arguments.size() / lanes), (int) ((lane + 1) * arguments.size() / lanes));
                shares.add(CompletableFuture.supplyAsync(() -> inTurn(share, call, givenUp), HELPERS));
            }
            List<R> results = new ArrayList<>(arguments.size());
            shares.forEach(share -> results.addAll(share.join()));
            return results;
        } catch (CompletionException wrapped) {
            throw unwrapped(wrapped);
        } finally {
            givenUp.set(true);
        }
    }

    private static <A, R> List<R> inTurn(List<A> arguments, Call<A, R> call, AtomicBoolean givenUp) {
        List<R> results = new ArrayList<>(arguments.size());
        try {
            for (int i = 0; i < arguments.size() && !givenUp.get(); i++) {
                results.add(call.make(arguments.get(i)));
            }
        } catch (IOException failure) {
            throw new CompletionException(failure);
        }
        return results;
    }
}
