package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.file.CancelledWriters;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.WaitingCaller;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.SignalType;

/**
 * One open, for one subscriber. Once the storage has begun it, it runs to its end, and its file is closed unless the
 * subscriber takes it. Written out, since operators cannot tell whether a value or a cancel won their race.
 */
final class Opening extends Mono<ParallelFile> implements Subscription {
    private static final int REQUESTED = 1;
    private static final int ARRIVED = 2;
    private static final int ABANDONED = 4;
    private static final int HANDED_OVER = REQUESTED | ARRIVED;

    /** Replaced at the subscription, which tells whether a caller waits. */
    volatile Cancellation cancellation = new Cancellation();

    private final String path;
    private final boolean writes;
    private final Consumer<Opening> start;
    private final CompletableFuture<Void> earlierWritersClosed;
    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private final AtomicInteger state = new AtomicInteger();

    // Each is written before the change of state that lets others read it.
    private @Nullable CoreSubscriber<? super ParallelFile> subscriber;
    private Sessions.@Nullable Handle handle;

    /** {@code start} must lead to one call of {@link #ended}. */
    Opening(String path, boolean writes, Consumer<Opening> start) {
        this.writes = writes;
        this.earlierWritersClosed = writes ? CancelledWriters.closed(path) : CompletableFuture.completedFuture(null);
        this.path = path;
        this.start = start;
    }

    /** Runs the open. A group's ranks must open their files in order, so there only the hand-over waits. */
    void afterCancelledWriters(boolean alone, Runnable open) {
        if (alone && !earlierWritersClosed.isDone()) {
            earlierWritersClosed.thenRun(open);
        } else {
            open.run();
        }
    }

    /** The results of the work, followed by the close. */
    <T> Flux<T> use(Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return this.<T>flatMapMany(file -> Escapes.<T>contain(() -> work.apply(file))
                        .onErrorResume(failure -> Cleanup.thenFail(file.abort(), failure))
                        .concatWith(file.close().then(Mono.empty())))
                // After the work is cancelled, or the close would end it with an error that nobody takes.
                .doFinally(end -> {
                    if (end == SignalType.CANCEL) {
                        abandon();
                    }
                });
    }

    @Override
    public void subscribe(CoreSubscriber<? super ParallelFile> actual) {
        subscriber = actual;
        WaitingCaller caller = WaitingCaller.of(actual.currentContext());
        if (caller != null) {
            cancellation = new Cancellation(caller);
        }
        actual.onSubscribe(this);
        start.accept(this);
    }

    @Override
    public void request(long count) {
        if (Operators.validate(count) && raise(REQUESTED) == ARRIVED) {
            handOver();
        }
    }

    @Override
    public void cancel() {
        int before = state.getAndUpdate(flags -> flags == HANDED_OVER ? flags : flags | ABANDONED);
        if ((before & ARRIVED) == 0) {
            cancellation.cancel();
        }
        if (before != HANDED_OVER && (before & ABANDONED) == 0) {
            closeOnArrival();
        }
    }

    /** Takes the file or, if there is none, the failure. */
    void ended(Sessions.@Nullable Handle opened, @Nullable Throwable failure) {
        if (opened == null) {
            arrived.complete(null);
            if ((state.get() & ABANDONED) == 0) {
                Escapes.signalError(requireNonNull(subscriber), Failures.during("open", path, requireNonNull(failure)));
            }
            return;
        }
        if (!earlierWritersClosed.isDone()) {
            earlierWritersClosed.thenRun(() -> opened.session().file().loop().signal(() -> ended(opened, null)));
            return;
        }
        handle = opened;
        int before = raise(ARRIVED);
        arrived.complete(null);
        if (before == REQUESTED) {
            handOver();
        }
    }

    private void handOver() {
        CoreSubscriber<? super ParallelFile> actual = requireNonNull(subscriber);
        try {
            actual.onNext(new ParallelFile(requireNonNull(handle)));
            actual.onComplete();
        } catch (Throwable thrown) {
            abandon();
            Escapes.report(actual, thrown);
        }
    }

    /** As a cancel, but also if the file was handed over. */
    private void abandon() {
        if ((raise(ABANDONED) & ABANDONED) == 0) {
            closeOnArrival();
        }
    }

    private void closeOnArrival() {
        CompletableFuture<Void> closed = arrived.thenCompose(done -> {
            Sessions.Handle opened = handle;
            if (opened == null) {
                return CompletableFuture.completedFuture(null);
            }
            opened.abandon();
            return opened.close(false).onErrorComplete().toFuture();
        });
        if (writes) {
            CancelledWriters.add(path, closed.exceptionally(failure -> null));
        }
    }

    /** Returns the flags as they were. */
    private int raise(int flag) {
        return state.getAndAccumulate(flag, (flags, more) -> flags | more);
    }
}
