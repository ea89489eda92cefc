package io.hintio.internal.reactive;

import io.hintio.core.internal.signal.Ending;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.mount.QueuedMethod;
import io.hintio.internal.names.TreeWalk;
import io.hintio.internal.names.Trees;
import io.hintio.internal.names.Walk;
import io.hintio.internal.open.Session;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.Waiting;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Makes plain methods reactive. Each {@code Mono} starts at subscription, signals on any thread, and is empty for null. */
public final class Adapter {
    private Adapter() {}

    /** Runs the method in its mount's queue; see {@link Caller}. A cancel withdraws the calls that it has not begun. */
    public static <T> Mono<T> of(Function<Caller, @Nullable T> method) {
        return Mono.create(sink -> sink.onCancel(QueuedMethod.start(method, signalling(sink))::cancel));
    }

    /** As {@link #of}, but a cancel only stops the signals. */
    public static <T> Mono<T> toTheEnd(Function<Caller, @Nullable T> method) {
        return Mono.create(sink -> QueuedMethod.start(method, signalling(sink)));
    }

    /** Runs work that completes or undoes earlier work; see {@link MountQueue#execute}. */
    public static <T> Mono<T> finishing(MountQueue queue, String operation, Object name, Work<@Nullable T> work) {
        return Mono.create(sink -> queue.execute(operation, name, work, signalling(sink)));
    }

    /** For work that tells a callback of its failure, or null, such as {@link Session#closeLater}. */
    public static Mono<Void> ofCallback(Consumer<Consumer<@Nullable Throwable>> work) {
        return Mono.create(sink -> work.accept(failure -> signalling(sink).accept(null, failure)));
    }

    /** Runs work that waits for no storage, such as loading a library. */
    public static <T> Mono<T> onPool(Executor pool, Work<@Nullable T> work) {
        return Mono.create(sink -> pool.execute(() -> {
            T result;
            try {
                result = work.run();
            } catch (Throwable failure) {
                signalling(sink).accept(null, failure);
                return;
            }
            signalling(sink).accept(result, null);
        }));
    }

    public static <T> BiConsumer<@Nullable T, @Nullable Throwable> signalling(MonoSink<T> sink) {
        return (result, failure) -> Escapes.signal(
                sink, failure == null ? () -> sink.success(result) : () -> sink.error(Failures.of(failure)));
    }

    /** The entries of a walk. They are signalled on the loop, and so is the end. */
    public static <T> Flux<T> entries(Trees trees, Walk<T> walk, Loop loop) {
        return Flux.create(sink -> {
            TreeWalk<T> running = trees.begin(walk, new TreeWalk.Receiver<T>() {
                @Override
                public void run(Runnable task) {
                    loop.signal(task);
                }

                @Override
                public void runLater(Runnable task) {
                    loop.executeFairly(task);
                }

                @Override
                public boolean wantsMore() {
                    return sink.requestedFromDownstream() > 0;
                }

                @Override
                public void next(T entry) {
                    sink.next(entry);
                }

                @Override
                public void end(@Nullable Throwable failure) {
                    if (failure == null) {
                        sink.complete();
                    } else {
                        sink.error(failure);
                    }
                }
            });
            sink.onCancel(() -> running.stop(null));
            sink.onRequest(count -> running.wake());
            running.wake();
        });
    }

    /** Blocks until the work has ended. An interrupt does not end the wait. */
    public static <T> @Nullable T await(Mono<T> work) {
        Waiting.refuseLoop();
        CompletableFuture<T> outcome = new CompletableFuture<>();
        Ending.of(work, (value, failure) -> {
            if (failure == null) {
                outcome.complete(value);
            } else {
                // Wrapped, so that the future hands back exactly this failure, whatever its class.
                outcome.completeExceptionally(new CompletionException(
                        failure instanceof RuntimeException || failure instanceof Error
                                ? failure
                                : Exceptions.propagate(failure)));
            }
        });
        return Waiting.join(outcome);
    }
}
