package io.hintio.internal.collective;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Remembers the range that a failed or cancelled transfer had reserved from a file pointer. A retry of the transfer
 * uses the same range, since a new one would leave a hole in the file.
 */
final class KeptRange {
    private record Kept(Mono<Long> start, long length, long moves) {}

    private final AtomicReference<@Nullable Kept> kept = new AtomicReference<>();

    /**
     * Wraps the transfer so that the task runs once if it fails or is cancelled. The task runs before the error is
     * signalled.
     */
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

    /**
     * Returns the start of the kept range, and forgets the range. Returns null if there is none, if its length differs,
     * or if the pointer has been set since.
     */
    @Nullable
    Mono<Long> reclaim(long length, long moves) {
        Kept range = kept.getAndSet(null);
        return range != null && range.length == length && range.moves == moves ? range.start : null;
    }
}
