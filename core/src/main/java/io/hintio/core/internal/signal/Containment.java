package io.hintio.core.internal.signal;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** One subscription to {@link Escapes#contain}. An escape may arrive on any thread, even during an {@code onNext}. */
final class Containment<T> extends Operators.DeferredSubscription implements CoreSubscriber<T> {
    private final CoreSubscriber<? super T> actual;
    private final Context context;
    private final AtomicBoolean ended = new AtomicBoolean();

    Containment(CoreSubscriber<? super T> actual) {
        this.actual = Operators.serialize(actual);
        this.context = Escapes.handledBy(actual.currentContext(), this::escaped);
    }

    void start(Supplier<? extends Publisher<? extends T>> work) {
        actual.onSubscribe(this);
        try {
            Flux.from(work.get()).subscribe(this);
        } catch (Throwable thrown) {
            escaped(thrown);
        }
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        try {
            set(subscription);
        } catch (Throwable thrown) {
            escaped(thrown);
        }
    }

    @Override
    public void request(long count) {
        try {
            super.request(count);
        } catch (Throwable thrown) {
            escaped(thrown);
        }
    }

    @Override
    public void cancel() {
        ended.set(true);
        try {
            super.cancel();
        } catch (Throwable thrown) {
            Escapes.log(thrown);
        }
    }

    @Override
    public void onNext(T value) {
        try {
            if (!ended.get()) {
                actual.onNext(value);
            }
        } catch (Throwable thrown) {
            // The operator that threw may ignore further signals, so the error goes to the handler of the enclosing
            // work.
            Escapes.report(actual.currentContext(), thrown, this::escaped);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!ended.getAndSet(true)) {
            Escapes.signalError(actual, failure);
        }
    }

    @Override
    public void onComplete() {
        try {
            if (!ended.getAndSet(true)) {
                actual.onComplete();
            }
        } catch (Throwable thrown) {
            Escapes.report(actual, thrown);
        }
    }

    private void escaped(Throwable thrown) {
        if (ended.getAndSet(true)) {
            Escapes.log(thrown);
        } else {
            cancel();
            Escapes.signalError(actual, thrown);
        }
    }
}
