package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.runtime.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/**
 * Runs a new operation for each subscription, starting at the first request. It implements {@code Mono} directly,
 * without Reactor's operators, because it is on the hot path.
 */
public final class OperationMono extends Mono<Long> {
    private final LoopFile file;
    private final String name;
    private final Executor line;
    private final Supplier<Operation> factory;

    /**
     * Completes when the kernel has stopped filling the buffer of the last cancelled read. A retry waits for that,
     * since it reads into the same buffer.
     */
    private volatile @Nullable CompletableFuture<Void> bufferReturned;

    /** What the factory throws becomes the error, as part of the operation called {@code name}. */
    public OperationMono(LoopFile file, String name, Supplier<Operation> factory) {
        this(file, name, Runnable::run, factory);
    }

    /**
     * {@code line} decides when the operation is submitted. One that is cancelled meanwhile is submitted as cancelled, so
     * that the file learns which bytes it lacks.
     */
    public OperationMono(LoopFile file, String name, Executor line, Supplier<Operation> factory) {
        this.line = line;
        this.file = file;
        this.name = name;
        this.factory = factory;
    }

    @Override
    public void subscribe(CoreSubscriber<? super Long> subscriber) {
        subscriber.onSubscribe(new Run(subscriber));
    }

    private final class Run implements Subscription, Outcome {
        private static final AtomicIntegerFieldUpdater<Run> REQUESTS =
                AtomicIntegerFieldUpdater.newUpdater(Run.class, "requests");

        private final CoreSubscriber<? super Long> subscriber;

        @SuppressWarnings("UnusedVariable") // Read through the updater, which spares each operation an object.
        private volatile int requests;

        private volatile @Nullable Operation operation;
        private volatile boolean cancelled;
        private volatile @Nullable CompletableFuture<Void> afterEnd;
        private volatile boolean ended;

        Run(CoreSubscriber<? super Long> subscriber) {
            this.subscriber = subscriber;
        }

        @Override
        public void request(long count) {
            if (!Operators.validate(count) || REQUESTS.getAndSet(this, 1) == 1 || cancelled) {
                return;
            }
            CompletableFuture<Void> earlier = bufferReturned;
            if (earlier == null) {
                line.execute(this::submit);
            } else {
                earlier.thenRunAsync(this::submit, line);
            }
        }

        private void submit() {
            Operation made;
            try {
                made = factory.get();
            } catch (Throwable invalid) {
                ended(0, Failures.during(name, file.spec().name(), invalid));
                return;
            }
            operation = made;
            if (cancelled) {
                made.cancel();
            }
            file.submit(made, this);
        }

        @Override
        public void cancel() {
            cancelled = true;
            Operation running = operation;
            if (running != null) {
                running.cancel();
                if (!ended && running.fillsCallersMemoryOffLoop()) {
                    holdBackRetries();
                }
            }
        }

        private synchronized void holdBackRetries() {
            if (afterEnd == null) {
                CompletableFuture<Void> end = new CompletableFuture<>();
                afterEnd = end;
                bufferReturned = end;
                if (ended) {
                    end.complete(null);
                }
            }
        }

        @Override
        public void ended(long result, @Nullable HintIOException failure) {
            ended = true;
            if (cancelled) {
                CompletableFuture<Void> end = afterEnd;
                if (end != null) {
                    end.complete(null);
                }
            } else if (failure != null) {
                Escapes.signalError(subscriber, failure);
            } else {
                try {
                    subscriber.onNext(result);
                    subscriber.onComplete();
                } catch (Throwable thrown) {
                    Escapes.report(subscriber, thrown);
                }
            }
        }
    }
}
