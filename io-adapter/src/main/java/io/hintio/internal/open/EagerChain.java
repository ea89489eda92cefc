package io.hintio.internal.open;

import io.hintio.core.internal.signal.Escapes;
import java.util.function.Function;
import reactor.core.Fuseable;
import reactor.core.publisher.Mono;

/**
 * A chain of {@code flatMap} steps that runs a step immediately if its input is already known. Most steps of most opens
 * wait for nothing, and operators for them would cost more than their work. Since steps run while the chain is being
 * built, the result must be subscribed to at once, and only once.
 */
record EagerChain<T>(Mono<T> result) {
    static <T> EagerChain<T> from(Mono<T> first) {
        return new EagerChain<>(first);
    }

    <R> EagerChain<R> then(Function<? super T, Mono<R>> step) {
        if (!(result instanceof Fuseable.ScalarCallable)) {
            return new EagerChain<>(Escapes.guard(result).flatMap(step));
        }
        try {
            @SuppressWarnings("unchecked") // a Mono's scalar is its value
            T value = ((Fuseable.ScalarCallable<T>) result).call();
            return new EagerChain<>(value == null ? Mono.empty() : step.apply(value));
        } catch (Exception failure) {
            return new EagerChain<>(Mono.error(failure));
        }
    }
}
