package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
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
 * One open, for one subscriber. It always runs to its end, and its file is closed unless the subscriber takes it.
 * Written out, since operators cannot tell whether a value or a cancel won their race.
 */
final class Opening extends Mono<ParallelFile> implements Subscription {
    private static final int REQUESTED = 1;
    private static final int ARRIVED = 2;
    private static final int ABANDONED = 4;
    private static final int HANDED_OVER = REQUESTED | ARRIVED;

    private final String path;
    private final Consumer<Opening> start;
    private final AtomicInteger state = new AtomicInteger();

    // Each is written before the change of state that lets others read it.
    private @Nullable CoreSubscriber<? super ParallelFile> subscriber;
    private Sessions.@Nullable Handle handle;

    /** {@code start} must lead to one call of {@link #ended}. */
    Opening(String path, Consumer<Opening> start) {
        this.path = path;
        this.start = start;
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
        if (state.getAndUpdate(flags -> flags == HANDED_OVER ? flags : flags | ABANDONED) == ARRIVED) {
            requireNonNull(handle).abandon();
        }
    }

    /** Takes the file or, if there is none, the failure. */
    void ended(Sessions.@Nullable Handle opened, @Nullable Throwable failure) {
        if (opened == null) {
            if ((state.get() & ABANDONED) == 0) {
                Escapes.signalError(requireNonNull(subscriber), Failures.during("open", path, requireNonNull(failure)));
            }
            return;
        }
        handle = opened;
        int before = raise(ARRIVED);
        if (before == REQUESTED) {
            handOver();
        } else if ((before & ABANDONED) != 0) {
            opened.abandon();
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
        if ((raise(ABANDONED) & ARRIVED) != 0) {
            requireNonNull(handle).abandon();
        }
    }

    /** Returns the flags as they were. */
    private int raise(int flag) {
        return state.getAndAccumulate(flag, (flags, more) -> flags | more);
    }
}
