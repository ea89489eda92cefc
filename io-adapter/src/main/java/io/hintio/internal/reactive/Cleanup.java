package io.hintio.internal.reactive;

import io.hintio.core.internal.signal.Escapes;
import reactor.core.publisher.Mono;

/** Asynchronous {@code finally}. The first failure is reported, with a later one attached as suppressed. */
public final class Cleanup {
    private Cleanup() {}

    /** The work, and the clean-up if the work fails. */
    public static <T> Mono<T> onError(Mono<T> work, Mono<Void> cleanUp) {
        return work.onErrorResume(failure -> thenFail(cleanUp, failure));
    }

    /** The work, and then the clean-up in any case. */
    public static Mono<Void> always(Mono<Void> work, Mono<Void> cleanUp) {
        return onError(work, cleanUp).then(cleanUp);
    }

    /** The clean-up, and then the failure. */
    @SuppressWarnings("ReferenceEquality") // an exception cannot suppress itself
    public static <T> Mono<T> thenFail(Mono<Void> cleanUp, Throwable failure) {
        return cleanUp.doOnError(later -> later != failure, failure::addSuppressed)
                .onErrorComplete()
                .then(Escapes.error(failure));
    }
}
