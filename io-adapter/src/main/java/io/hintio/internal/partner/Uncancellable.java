package io.hintio.internal.partner;

import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Ending;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Runs work that holds a descriptor or a lock, so that a cancel cannot leave the descriptor open or the lock held. */
final class Uncancellable {
    private Uncancellable() {}

    /** Gives up what was acquired. */
    interface Release<R> {
        Mono<Void> of(R resource, boolean workSucceeded);
    }

    /** Acquires, works and releases. All three run to their end even if the subscriber cancels. */
    static <R, T> Mono<T> using(Mono<R> acquire, Function<R, Mono<T>> work, Release<R> release) {
        Mono<T> whole = acquire.flatMap(resource -> Cleanup.onError(
                        Mono.defer(() -> work.apply(resource)), Mono.defer(() -> release.of(resource, false)))
                .singleOptional()
                .flatMap(result -> release.of(resource, true).then(Mono.justOrEmpty(result))));
        return Mono.create(sink -> Ending.of(() -> whole, (result, failure) -> {
            if (failure == null) {
                sink.success(result);
            } else {
                sink.error(failure);
            }
        }));
    }
}
