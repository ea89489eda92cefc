package io.hintio.internal.collective;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The range that a transfer took from a pointer and did not fill. Its retry goes there, or it would leave a hole. */
final class KeptRange {
    private record Kept(Mono<Long> start, long length, long moves) {}

    private final AtomicReference<@Nullable Kept> kept = new AtomicReference<>();

    /** The transfer, with a task that runs before its error is signalled, or at its cancel. */
    static Mono<Long> unlessItSucceeds(Mono<Long> transfer, Runnable task) {
        AtomicBoolean ended = new AtomicBoolean();
        Runnable once = () -> {
            if (!ended.getAndSet(true)) {
                task.run();
            }
        };
        return transfer.doOnNext(count -> ended.set(true))
                .doOnError(failure -> once.run())
                .doOnCancel(once);
    }

    /** {@code moves} is how often the pointer had been set when the range was taken. */
    void keep(Mono<Long> start, long length, long moves) {
        kept.set(new Kept(start, length, moves));
    }

    /** The start of the kept range, once, if it has this length and the pointer was not set since. */
    @Nullable
    Mono<Long> reclaim(long length, long moves) {
        Kept range = kept.getAndSet(null);
        return range != null && range.length == length && range.moves == moves ? range.start : null;
    }
}
