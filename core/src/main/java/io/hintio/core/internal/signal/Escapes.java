package io.hintio.core.internal.signal;

import io.hintio.core.internal.text.Logs;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Reactor's operators do not signal a fatal error such as a {@code LinkageError}. They throw it back to whoever gave
 * them a signal, and may ignore an {@code onError} afterwards. So whoever must end leaves a handler in the subscriber's
 * context, and every source of hintio's passes what escapes from its subscriber to the nearest one.
 */
public final class Escapes {
    private Escapes() {}

    private record Handler(Consumer<Throwable> action) {}

    /** The context, with this as the nearest handler. It may be called on any thread, and more than once. */
    public static Context handledBy(ContextView context, Consumer<Throwable> handler) {
        return Context.of(context).put(Handler.class, new Handler(handler));
    }

    /** The work's signals. Whatever its making, its operators or its sources throw cancels it and becomes its error. */
    public static <T> Flux<T> contain(Supplier<? extends Publisher<? extends T>> work) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                new Containment<T>(subscriber).start(work);
            }
        };
    }

    /** As {@link #contain}, for a {@link Mono#create} with a value: its sink would swallow what the subscriber throws. */
    public static <T> Mono<T> guard(Mono<T> source) {
        return Mono.fromDirect(contain(() -> source));
    }

    /** As {@link Mono#error}, which operators evaluate inline and so throw if the error is fatal. */
    public static <T> Mono<T> error(Throwable failure) {
        return Mono.<T>error(failure).hide();
    }

    /** Takes what a subscriber threw. Without a handler its own {@code onError} is the last chance of a signal. */
    public static void report(CoreSubscriber<?> subscriber, Throwable thrown) {
        report(subscriber.currentContext(), thrown, subscriber::onError);
    }

    /** Gives the subscriber an error, and takes what it throws in turn. */
    public static void signalError(CoreSubscriber<?> subscriber, Throwable failure) {
        try {
            subscriber.onError(failure);
        } catch (Throwable thrown) {
            report(subscriber.currentContext(), thrown, Escapes::log);
        }
    }

    /** Runs a signal without a value to a sink, and takes what its subscriber throws. */
    public static void signal(MonoSink<?> sink, Runnable signal) {
        try {
            signal.run();
        } catch (Throwable thrown) {
            report(sink.contextView(), thrown, Escapes::log);
        }
    }

    static void report(ContextView context, Throwable thrown, Consumer<Throwable> withoutHandler) {
        try {
            context.<Handler>getOrEmpty(Handler.class)
                    .map(Handler::action)
                    .orElse(withoutHandler)
                    .accept(thrown);
        } catch (Throwable again) {
            log(again);
        }
    }

    static void log(Throwable thrown) {
        Logs.of(Escapes.class).error("A subscriber threw, and nothing is left to signal it to", thrown);
    }
}
