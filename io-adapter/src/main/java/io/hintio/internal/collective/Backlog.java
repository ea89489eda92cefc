package io.hintio.internal.collective;

import io.hintio.group.internal.CollectiveCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Tracks work that the user has submitted but that has not reached the file's schedule yet, such as a collective call
 * that still waits for other ranks. Later calls use it to wait for that work.
 */
final class Backlog {
    /** Completes when all work that was tracked so far has ended. */
    private CompletableFuture<Void> tail = CompletableFuture.completedFuture(null);

    <T> Mono<T> track(Mono<T> work) {
        return Mono.using(this::extend, done -> work, done -> done.complete(null));
    }

    private synchronized CompletableFuture<Void> extend() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        tail = tail.isDone() ? done : CompletableFuture.allOf(tail, done);
        return done;
    }

    private synchronized CompletableFuture<Void> tail() {
        return tail;
    }

    /**
     * Runs the work at once if nothing is unfinished. Otherwise it waits in line, and counts as unfinished itself. Going
     * through the loop keeps a long line of work that fails at once from overflowing the stack.
     */
    <T> Mono<T> inLine(Executor loop, Mono<T> work) {
        return Mono.defer(() -> {
            CompletableFuture<Void> earlier = tail();
            return earlier.isDone()
                    ? work
                    : track(Mono.fromFuture(earlier.thenRunAsync(() -> {}, loop))
                            .then(work));
        });
    }

    /** The part of a call, held back until the work that is unfinished now has ended. */
    <T> Function<CollectiveCall, Mono<T>> afterSnapshot(Function<CollectiveCall, Mono<T>> part) {
        if (tail().isDone()) {
            return part;
        }
        Mono<Void> earlier = snapshot();
        return call -> earlier.then(Mono.defer(() -> part.apply(call)));
    }

    /** Completes once all the work that is unfinished now has ended. It does not wait for work that is added later. */
    Mono<Void> snapshot() {
        CompletableFuture<Void> earlier = tail();
        return earlier.isDone() ? Mono.empty() : Mono.fromFuture(earlier, true);
    }
}
