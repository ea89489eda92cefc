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
 * Makes sure that a fatal error, such as a {@code LinkageError}, still ends the work in which it was thrown. Reactor's
 * operators do not signal such an error. They throw it back to whoever called them, and may ignore an {@code onError}
 * afterwards; this class calls that an <i>escape</i>.
 *
 * <p>Work that must always end, such as a {@code withFile}, therefore puts a handler in its subscriber's context. Each
 * of hintio's sources catches what its subscriber throws, and passes it to the nearest handler.
 */
public final class Escapes {
    private Escapes() {}

    private record Handler(Consumer<Throwable> action) {}

    /** The context, with this as the nearest handler. It may be called on any thread, and more than once. */
    public static Context handledBy(ContextView context, Consumer<Throwable> handler) {
        return Context.of(context).put(Handler.class, new Handler(handler));
    }

    /**
     * Passes on the work's signals. If the supplier, one of the work's operators or one of its sources throws, the work
     * is cancelled and the exception becomes its error.
     */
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

    /**
     * As {@link Mono#error}, but safe for a fatal error. Operators evaluate a plain {@code Mono.error} inline, and
     * would rethrow such an error instead of signalling it.
     */
    public static <T> Mono<T> error(Throwable failure) {
        return Mono.<T>error(failure).hide();
    }

    /** Passes what a subscriber threw to the nearest handler or, if there is none, to its own {@code onError}. */
    public static void report(CoreSubscriber<?> subscriber, Throwable thrown) {
        report(subscriber.currentContext(), thrown, subscriber::onError);
    }

    /** Signals an error to the subscriber. Whatever that throws goes to the nearest handler, or else to the log. */
    public static void signalError(CoreSubscriber<?> subscriber, Throwable failure) {
        try {
            subscriber.onError(failure);
        } catch (Throwable thrown) {
            report(subscriber.currentContext(), thrown, Escapes::log);
        }
    }

    /**
     * Runs code that signals a sink. Whatever its subscriber throws goes to the nearest handler, or else to the log.
     */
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
