package io.hintio.internal.collective;

import io.hintio.group.internal.CollectiveCall;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Tracks work that the user has submitted but that has not reached the file's schedule yet, such as a collective call
 * that still waits for other ranks. Later calls use it to wait for that work.
 */
final class Backlog {
    private final Set<CompletableFuture<Void>> unfinished = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("CollectionUndefinedEquality") // futures compare by identity
    <T> Mono<T> track(Mono<T> work) {
        return Mono.using(
                CompletableFuture<Void>::new,
                done -> {
                    unfinished.add(done);
                    return work;
                },
                done -> {
                    unfinished.remove(done);
                    done.complete(null);
                });
    }

    /** The part of a call, held back until the work that is unfinished now has ended. */
    <T> Function<CollectiveCall, Mono<T>> afterSnapshot(Function<CollectiveCall, Mono<T>> part) {
        if (unfinished.isEmpty()) {
            return part;
        }
        Mono<Void> earlier = snapshot();
        return call -> earlier.then(Mono.defer(() -> part.apply(call)));
    }

    /** Completes once all the work that is unfinished now has ended. It does not wait for work that is added later. */
    Mono<Void> snapshot() {
        List<CompletableFuture<Void>> earlier = List.copyOf(unfinished);
        return earlier.isEmpty()
                ? Mono.empty()
                : Mono.fromFuture(CompletableFuture.allOf(earlier.toArray(CompletableFuture<?>[]::new)));
    }
}
