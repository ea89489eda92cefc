package io.hintio.core.internal.signal;

import io.hintio.core.internal.text.Logs;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Runs a {@code Mono} that nobody cancels, and passes its outcome to a callback. Every open and close goes through
 * here, so it is a plain subscriber, which costs less than a chain of operators.
 */
public final class Ending<T> implements CoreSubscriber<T> {
    private final BiConsumer<@Nullable T, @Nullable Throwable> then;
    private final AtomicBoolean ended = new AtomicBoolean();
    private @Nullable T value;
    private volatile @Nullable Context context;

    private Ending(BiConsumer<@Nullable T, @Nullable Throwable> then) {
        this.then = then;
    }

    /** Passes on the value, if there is one, or the failure, which may be one that the supplier threw. */
    public static <T> void of(Supplier<Mono<T>> work, BiConsumer<@Nullable T, @Nullable Throwable> then) {
        Mono<T> begun;
        try {
            begun = work.get();
        } catch (Throwable thrown) {
            then.accept(null, thrown);
            return;
        }
        of(begun, then);
    }

    /** The same for a {@code Mono} that exists already. */
    public static <T> void of(Mono<T> work, BiConsumer<@Nullable T, @Nullable Throwable> then) {
        Ending<T> ending = new Ending<>(then);
        try {
            work.subscribe(ending);
        } catch (Throwable thrown) {
            // Reactor rethrows a fatal Error instead of signalling it, as when a thread cannot be started.
            ending.onError(thrown);
        }
    }

    /** A fatal error that an operator throws on another thread, such as a linkage error, ends the work too. */
    @Override
    public Context currentContext() {
        if (context == null) {
            context = Escapes.handledBy(Context.empty(), this::escaped);
        }
        return context;
    }

    private void escaped(Throwable thrown) {
        if (ended.get()) {
            Logs.of(Ending.class).error("An error was thrown after its work had ended", thrown);
        }
        onError(thrown);
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(T result) {
        value = result;
    }

    @Override
    public void onError(Throwable failure) {
        if (!ended.getAndSet(true)) {
            then.accept(null, failure);
        }
    }

    @Override
    public void onComplete() {
        if (!ended.getAndSet(true)) {
            then.accept(value, null);
        }
    }
}
