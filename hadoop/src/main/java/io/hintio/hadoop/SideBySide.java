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

/** Makes many blocking calls at once, so that their round trips to a server overlap. */
final class SideBySide {
    static final int AT_A_TIME = 32;

    /** It has no limit of its own, so that one caller's hung mount holds up no other caller. */
    private static final Executor HELPERS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "hintio-listing");
                thread.setDaemon(true);
                return thread;
            });

    @FunctionalInterface
    interface Call<A, R> {
        R make(A argument) throws IOException;
    }

    private SideBySide() {}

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
            if (wrapped.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw wrapped.getCause() instanceof RuntimeException failure ? failure : wrapped;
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
