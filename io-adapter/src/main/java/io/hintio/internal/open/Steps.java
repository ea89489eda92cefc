package io.hintio.internal.open;

import java.util.function.Function;
import reactor.core.Fuseable;
import reactor.core.publisher.Mono;

/**
 * A chain of {@code flatMap} that takes a step at once while its input is at hand. Most steps of most opens wait for
 * nothing, and operators for them would cost more than their work. So the result must be subscribed to at once, and
 * only once.
 */
record Steps<T>(Mono<T> result) {
    static <T> Steps<T> from(Mono<T> first) {
        return new Steps<>(first);
    }

    <R> Steps<R> then(Function<? super T, Mono<R>> step) {
        if (!(result instanceof Fuseable.ScalarCallable)) {
            return new Steps<>(result.flatMap(step));
        }
        try {
            @SuppressWarnings("unchecked") // a Mono's scalar is its value
            T value = ((Fuseable.ScalarCallable<T>) result).call();
            return new Steps<>(value == null ? Mono.empty() : step.apply(value));
        } catch (Exception failure) {
            return new Steps<>(Mono.error(failure));
        }
    }
}
