package io.hintio.internal.reactive;

import io.hintio.core.internal.signal.Escapes;
import java.util.concurrent.atomic.AtomicBoolean;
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

    /** The work, and the task if the work is cancelled before its end. Some operators also cancel afterwards. */
    public static <T> Mono<T> onCancel(Mono<T> work, Runnable task) {
        return Mono.defer(() -> {
            AtomicBoolean ended = new AtomicBoolean();
            return work.doOnTerminate(() -> ended.set(true)).doOnCancel(() -> {
                if (!ended.get()) {
                    task.run();
                }
            });
        });
    }

    /** The clean-up, and then the failure. */
    @SuppressWarnings("ReferenceEquality") // an exception cannot suppress itself
    public static <T> Mono<T> thenFail(Mono<Void> cleanUp, Throwable failure) {
        return cleanUp.doOnError(later -> later != failure, failure::addSuppressed)
                .onErrorComplete()
                .then(Escapes.error(failure));
    }
}
