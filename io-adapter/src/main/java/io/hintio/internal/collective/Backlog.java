package io.hintio.internal.collective;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;

/** Work that the user has submitted but that the file's own schedule does not know of yet. */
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

    /** Completes once what is unfinished at this call has ended. */
    Mono<Void> snapshot() {
        List<CompletableFuture<Void>> earlier = List.copyOf(unfinished);
        return earlier.isEmpty()
                ? Mono.empty()
                : Mono.fromFuture(CompletableFuture.allOf(earlier.toArray(CompletableFuture<?>[]::new)));
    }
}
