package io.hintio.internal.runtime;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.signal.Escapes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.Fuseable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/**
 * Steps that follow one another, as with {@code flatMap} and {@code onErrorResume}, for work that nobody cancels. Most
 * steps of an open wait for nothing, and an operator for each would cost more than their work. So a step whose input is
 * already known runs at once, and all later steps share one subscriber.
 *
 * <p>Adding a step changes the chain, and may run the step. A chain therefore has one owner, who subscribes once.
 * Whatever a step throws becomes the chain's failure, even a fatal error.
 */
public final class Chain<T> extends Mono<T> {
    /** What the next step waits for, or null if the value or the failure is known. */
    private @Nullable Mono<?> awaited;

    private @Nullable Object value;
    private @Nullable Throwable failure;

    // The steps still to be taken, linked so that an inner chain's can be put in front without copying.
    private @Nullable Step firstStep;
    private @Nullable Step lastStep;

    private static final class Step {
        final boolean takesFailure;
        final Function<Object, ? extends Mono<?>> work;

        @Nullable
        Step next;

        Step(boolean takesFailure, Function<Object, ? extends Mono<?>> work) {
            this.takesFailure = takesFailure;
            this.work = work;
        }
    }

    private Chain() {}

    /** A chain that begins with this {@code Mono}. If that is a chain already, it is continued. */
    public static <T> Chain<T> from(Mono<T> first) {
        if (first instanceof Chain<T> chain) {
            return chain;
        }
        Chain<T> chain = new Chain<>();
        chain.await(first);
        return chain;
    }

    /** Adds a step that takes the value. It is left out after a failure. */
    public <R> Chain<R> next(Function<? super T, ? extends Mono<? extends R>> step) {
        return add(false, step);
    }

    /** Adds a step that takes the failure of any earlier step. It is left out if there is none. */
    public Chain<T> recover(Function<? super Throwable, ? extends Mono<? extends T>> step) {
        return add(true, step);
    }

    @SuppressWarnings("unchecked") // a step is given only what the step before it gave, or a failure if it takes one
    private <R> Chain<R> add(boolean takesFailure, Function<?, ? extends Mono<?>> work) {
        Function<Object, ? extends Mono<?>> untyped = (Function<Object, ? extends Mono<?>>) work;
        if (awaited == null) {
            take(takesFailure, untyped);
        } else {
            Step step = new Step(takesFailure, untyped);
            if (lastStep == null) {
                firstStep = step;
            } else {
                lastStep.next = step;
            }
            lastStep = step;
        }
        return (Chain<R>) this;
    }

    private void take(boolean takesFailure, Function<Object, ? extends Mono<?>> work) {
        Object input = takesFailure ? failure : value;
        if (input != null) {
            try {
                await(work.apply(input));
            } catch (Throwable thrown) {
                know(null, thrown);
            }
        }
    }

    private void await(Mono<?> outcome) {
        if (outcome instanceof Chain<?> inner) {
            know(inner.value, inner.failure);
            awaited = inner.awaited;
            if (inner.lastStep != null) {
                inner.lastStep.next = firstStep;
                firstStep = inner.firstStep;
                lastStep = lastStep != null ? lastStep : inner.lastStep;
            }
        } else if (outcome instanceof Fuseable.ScalarCallable<?> known) {
            try {
                know(known.call(), null);
            } catch (Throwable thrown) {
                know(null, Exceptions.unwrap(thrown));
            }
        } else {
            awaited = requireNonNull(outcome);
        }
    }

    private void know(@Nullable Object result, @Nullable Throwable thrown) {
        awaited = null;
        value = result;
        failure = thrown;
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> actual) {
        Operators.MonoSubscriber<T, T> result = new Operators.MonoSubscriber<>(actual);
        actual.onSubscribe(result);
        advance(result, actual);
    }

    /** Takes steps until one has to wait, and goes on from there on the thread that ends the wait. */
    private void advance(Operators.MonoSubscriber<T, T> result, CoreSubscriber<? super T> actual) {
        while (awaited == null && firstStep != null) {
            Step step = firstStep;
            firstStep = step.next;
            take(step.takesFailure, step.work);
        }
        if (awaited == null) {
            end(result, actual);
            return;
        }
        Ending.of(awaited, (arrived, thrown) -> {
            know(arrived, thrown);
            advance(result, actual);
        });
    }

    @SuppressWarnings("unchecked") // the last step gave a T
    private void end(Operators.MonoSubscriber<T, T> result, CoreSubscriber<? super T> actual) {
        if (failure != null) {
            Escapes.signalError(actual, failure);
            return;
        }
        try {
            if (value == null) {
                result.onComplete();
            } else {
                result.complete((T) value);
            }
        } catch (Throwable thrown) {
            Escapes.report(actual, thrown);
        }
    }
}
