package io.hintio.group.internal;

import io.hintio.core.internal.signal.Escapes;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Carries a result from a member's executor back to the subscriber, on the subscriber's loop. */
final class Reply<T> {
    // An error is passed as an ordinary value. Reactor would log it as dropped if it were signalled just after a
    // cancel.
    private final MonoSink<Mono<T>> sink;
    private final Executor loop;

    private Reply(MonoSink<Mono<T>> sink, Executor loop) {
        this.sink = sink;
        this.loop = loop;
    }

    /** Runs the action on the member's executor for each subscription. */
    static <T> Mono<T> from(Member member, Executor loop, Consumer<Reply<T>> action) {
        return Escapes.guard(Mono.<Mono<T>>create(sink -> member.execute(() -> action.accept(new Reply<>(sink, loop))))
                .flatMap(Function.identity()));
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
        run(loop, () -> sink.success(Mono.justOrEmpty(value)));
    }

    void error(Throwable error) {
        run(loop, () -> sink.success(Mono.error(error)));
    }
}
