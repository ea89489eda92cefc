package io.hintio;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import io.hintio.internal.open.Cleanup;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.thread.Failures;
import io.hintio.internal.thread.Loop;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** One open under way. It always runs to its end, and its file is closed unless a subscriber takes it. */
final class Opening {
    private final String path;
    private final CompletableFuture<Started> started;
    private final CompletableFuture<Sessions.Handle> handle;
    private final AtomicBoolean settled = new AtomicBoolean();
    private final Mono<Sessions.Handle> signal;

    Opening(CompletableFuture<Instance> instance, Group group, String path, Set<Mode> modes, Info info) {
        Context caller = Vertx.currentContext();
        this.started = instance.thenApply(ready -> {
            OpenCall call = ready.call(group, path, modes, info, caller);
            return new Started(call.loop(), ready.open(call));
        });
        this.path = path;
        this.handle = started.thenCompose(Started::handle);
        this.signal = Mono.fromFuture(started, true).flatMap(open -> open.loop.signal(open.handle));
    }

    /** Completes once this open has taken its place among its group's calls, or failed to. */
    CompletableFuture<?> begun() {
        return started;
    }

    /** The file, for a subscriber who will close it. */
    Mono<ParallelFile> handOver() {
        return file().filter(file -> !settled.getAndSet(true)).doOnCancel(() -> {
            if (!settled.getAndSet(true)) {
                abandon();
            }
        });
    }

    /** The results of the work, followed by the close. */
    <T> Flux<T> use(Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return file().<T>flatMapMany(file -> Flux.<T>defer(() -> Flux.from(work.apply(file)))
                        .onErrorResume(failure -> Cleanup.thenFail(file.abort(), failure))
                        .concatWith(file.close().then(Mono.empty())))
                // After the work is cancelled, or the close would end it with an error that nobody takes.
                .doFinally(end -> {
                    if (end == SignalType.CANCEL) {
                        abandon();
                    }
                });
    }

    private Mono<ParallelFile> file() {
        return signal.map(ParallelFile::new).onErrorMap(failure -> Failures.during("open", path, failure));
    }

    private void abandon() {
        handle.thenAccept(Sessions.Handle::abandon);
    }

    private record Started(Loop loop, CompletableFuture<Sessions.Handle> handle) {}
}
