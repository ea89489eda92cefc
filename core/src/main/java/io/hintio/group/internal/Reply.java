package io.hintio.group.internal;

import io.hintio.core.internal.signal.Escapes;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/**
 * Carries a result from a member's executor back to one subscriber, on the subscriber's loop. Every step of every call
 * makes one, so it is a plain subscription, which costs far less than a chain of operators in a JVM that is still cold.
 */
final class Reply<T> implements Subscription {
    private final CoreSubscriber<Object> subscriber;
    private final Executor loop;
    private final @Nullable Function<? super T, ?> convert;
    private volatile @Nullable Runnable onCancel;
    private volatile boolean over;

    // Guarded by this.
    private boolean requested;
    private @Nullable Object unrequested;

    @SuppressWarnings("unchecked") // The factories make sure that it gets only what it takes.
    private Reply(CoreSubscriber<?> subscriber, Executor loop, @Nullable Function<? super T, ?> convert) {
        this.subscriber = (CoreSubscriber<Object>) subscriber;
        this.loop = loop;
        this.convert = convert;
    }

    /** Runs the action on the member's executor for each subscription. */
    static <T> Mono<T> from(Member member, Executor loop, Consumer<Reply<T>> action) {
        return Reply.<T, T>of(loop, null, reply -> member.execute(() -> action.accept(reply)));
    }

    /**
     * Runs {@code start} for each subscription, on the subscriber's thread. A value passes through {@code convert}, if
     * there is one, on the loop. What either throws is signalled. Without {@code convert} the two types must be equal.
     */
    static <T, R> Mono<R> of(
            Executor loop, @Nullable Function<? super T, @Nullable R> convert, Consumer<Reply<T>> start) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super R> subscriber) {
                Reply<T> reply = new Reply<>(subscriber, loop, convert);
                subscriber.onSubscribe(reply);
                try {
                    start.accept(reply);
                } catch (Throwable thrown) {
                    reply.signal(null, thrown);
                }
            }
        };
    }

    /** Runs the task on the loop. If the loop has ended it runs the task here, since other ranks still depend on it. */
    static void run(Executor loop, Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            task.run();
        }
    }

    void success(@Nullable T value) {
        run(loop, () -> signal(value, null));
    }

    void error(Throwable error) {
        run(loop, () -> signal(null, error));
    }

    /** For {@code start}: runs the task at a cancel that comes before the outcome. It may run twice. */
    void onCancel(Runnable task) {
        onCancel = task;
        if (over) {
            task.run();
        }
    }

    /** Tells the subscriber on this thread. Only the first outcome counts. */
    void signal(@Nullable T value, @Nullable Throwable error) {
        if (over) {
            return;
        }
        Throwable failure = error;
        Object result = value;
        try {
            result = value == null || convert == null ? value : convert.apply(value);
        } catch (Throwable thrown) {
            failure = thrown;
        }
        onCancel = null;
        if (failure != null) {
            over = true;
            Escapes.signalError(subscriber, failure);
        } else if (result == null || !keptUntilRequested(result)) {
            complete(result);
        }
    }

    private synchronized boolean keptUntilRequested(Object result) {
        unrequested = requested ? null : result;
        return !requested;
    }

    private void complete(@Nullable Object result) {
        over = true;
        try {
            if (result != null) {
                subscriber.onNext(result);
            }
            subscriber.onComplete();
        } catch (Throwable thrown) {
            Escapes.report(subscriber, thrown);
        }
    }

    @Override
    public void request(long count) {
        if (!Operators.validate(count)) {
            return;
        }
        Object kept;
        synchronized (this) {
            requested = true;
            kept = unrequested;
            unrequested = null;
        }
        if (kept != null && !over) {
            complete(kept);
        }
    }

    @Override
    public void cancel() {
        over = true;
        Runnable task = onCancel;
        if (task != null) {
            task.run();
        }
    }
}
