package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.file.CancelledWriters;
import io.hintio.internal.mount.QueuedMethod;
import io.hintio.internal.open.Handle;
import io.hintio.internal.reactive.Cleanup;
import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.runtime.Failures;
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
 * One open, for one subscriber. Once the storage has begun the open, it runs to its end, and the file is closed again
 * if the subscriber has cancelled. This is a {@code Mono} of its own because Reactor's operators cannot tell whether a
 * value was delivered or lost to a concurrent cancel, and a lost file would never be closed.
 */
final class Opening extends Mono<ParallelFile> implements Subscription {
    private static final int REQUESTED = 1;
    private static final int ARRIVED = 2;
    private static final int ABANDONED = 4;
    private static final int HANDED_OVER = REQUESTED | ARRIVED;

    private final String path;
    private final boolean writes;
    private final Consumer<Opening> start;
    private final CompletableFuture<Void> earlierWritersClosed;
    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private final AtomicInteger state = new AtomicInteger();
    private volatile @Nullable QueuedMethod<?> method;

    // These need no lock: each is written before the update of the state that lets other threads read it.
    private @Nullable CoreSubscriber<? super ParallelFile> subscriber;
    private @Nullable Handle handle;
    private @Nullable LoopFile file;
    private boolean mayBeDropped;

    /** {@code start} must lead to one call of {@link #arrived} or {@link #failed}. */
    Opening(String path, boolean writes, Consumer<Opening> start) {
        this.writes = writes;
        this.earlierWritersClosed = writes ? CancelledWriters.closed(path) : CompletableFuture.completedFuture(null);
        this.path = path;
        this.start = start;
    }

    /**
     * Runs the open once earlier writers of this name, which were cancelled, have closed their files. In a group the
     * open runs at once, because all ranks must open their files in the same order. There {@link #arrived} holds the file
     * back from the subscriber instead.
     */
    void afterCancelledWriters(Runnable open) {
        if (!earlierWritersClosed.isDone()) {
            earlierWritersClosed.thenRun(open);
        } else {
            open.run();
        }
    }

    /** Names the method that a cancel withdraws. */
    void withdrawnBy(QueuedMethod<?> open) {
        method = open;
        if ((state.get() & ABANDONED) != 0) {
            open.cancel();
        }
    }

    /** For a subscriber behind the user's operators, any of which may drop the file in a race with a cancel. */
    Opening closedIfDropped() {
        mayBeDropped = true;
        return this;
    }

    /** Runs the work on the opened file and passes on its results. Then it closes the file, or aborts it on failure. */
    <T> Flux<T> use(Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return this.<T>flatMapMany(opened -> Escapes.<T>contain(() -> work.apply(opened))
                        .onErrorResume(failure -> Cleanup.thenFail(opened.abort(), failure))
                        .concatWith(opened.close().then(Mono.empty())))
                // doFinally runs after the cancel has reached the work. Closing any earlier would end the work with an
                // error that has no subscriber left.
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
        int before = state.getAndUpdate(flags -> flags == HANDED_OVER ? flags : flags | ABANDONED);
        QueuedMethod<?> open = method;
        if ((before & ARRIVED) == 0 && open != null) {
            open.cancel();
        }
        if (before != HANDED_OVER && (before & ABANDONED) == 0) {
            closeOnArrival();
        }
    }

    void failed(Throwable failure) {
        arrived.complete(null);
        if ((state.get() & ABANDONED) == 0) {
            Escapes.signalError(requireNonNull(subscriber), Failures.during("open", path, failure));
        }
    }

    void arrived(Handle opened, LoopFile onLoop) {
        if (!earlierWritersClosed.isDone()) {
            earlierWritersClosed.thenRun(() -> onLoop.loop().signal(() -> arrived(opened, onLoop)));
            return;
        }
        file = onLoop;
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
            Handle opened = requireNonNull(handle);
            ParallelFile made = new ParallelFile(opened, requireNonNull(file));
            actual.onNext(made);
            if (mayBeDropped) {
                FileHandle.Dropped.ifUnused(made, opened::abandon);
            }
            actual.onComplete();
        } catch (Throwable thrown) {
            abandon();
            Escapes.report(actual, thrown);
        }
    }

    /** Closes the file without committing it. Unlike {@link #cancel}, it does so even after the hand-over. */
    private void abandon() {
        if ((raise(ABANDONED) & ABANDONED) == 0) {
            closeOnArrival();
        }
    }

    private void closeOnArrival() {
        CompletableFuture<Void> closed = arrived.thenCompose(done -> {
            Handle opened = handle;
            if (opened == null) {
                return CompletableFuture.completedFuture(null);
            }
            opened.abandon();
            return opened.closeLater(false);
        });
        if (writes) {
            CancelledWriters.add(path, closed.exceptionally(failure -> null));
        }
    }

    /** Sets the flag, and returns the flags as they were before. */
    private int raise(int flag) {
        return state.getAndAccumulate(flag, (flags, more) -> flags | more);
    }
}
