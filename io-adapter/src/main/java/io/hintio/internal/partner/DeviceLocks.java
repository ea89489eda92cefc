package io.hintio.internal.partner;

import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.names.Place;
import io.hintio.internal.runtime.Loop;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;

/**
 * Takes the lock files of devices for one {@code HintIO}. Callers within that instance wait in line, and only the first
 * tries the lock. If another instance or process holds it, that caller tries again after a pause, so that no thread is
 * blocked while it waits.
 */
final class DeviceLocks {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** For each lock file, what completes when the last caller in line is done. */
    private final Map<Path, CompletableFuture<Void>> lastInLine = new ConcurrentHashMap<>();

    /** Does the work under the lock. The file is made with these permissions if it is missing. */
    <T> Mono<T> holding(Storage storage, Path file, int permissions, Mono<T> work) {
        Mono<T> locked = storage.place(file)
                .flatMap(place -> Uncancellable.using(
                        Storage.about(file, lock(place, permissions, storage.loop())),
                        lock -> work,
                        (lock, succeeded) -> place.location().mount().finish(NameCall.LOCK, file, lock::close)));
        return Uncancellable.using(
                awaitTurn(file, storage.loop()),
                turn -> locked,
                (turn, succeeded) -> Mono.fromRunnable(() -> turn.complete(null)));
    }

    /**
     * Waits until the callers ahead in line are done. Gives a future that this caller must complete to let the next one
     * go on.
     */
    private Mono<CompletableFuture<Void>> awaitTurn(Path file, Loop loop) {
        return Mono.defer(() -> {
            CompletableFuture<Void> turn = new CompletableFuture<>();
            CompletableFuture<Void> before = lastInLine.put(file, turn);
            // Going through the loop keeps a long line of callers that fail at once from overflowing the stack.
            return before == null
                    ? Mono.just(turn)
                    : Mono.fromFuture(before.thenApplyAsync(done -> turn, loop), true)
                            .doOnError(loopEnded -> turn.complete(null));
        });
    }

    private static Mono<Closeable> lock(Place place, int permissions, Loop loop) {
        AtomicLong pause = new AtomicLong(FIRST_PAUSE_NANOS);
        Mono<Boolean> paused = Mono.create(sink -> loop.schedule(
                () -> sink.success(true), pause.getAndUpdate(nanos -> Math.min(2 * nanos, LONGEST_PAUSE_NANOS))));
        return place.call(NameCall.LOCK, new Cancellation(), (namespace, path) -> namespace.tryLock(path, permissions))
                .flatMap(Mono::justOrEmpty)
                .repeatWhenEmpty(refusals -> refusals.concatMap(refusal -> paused));
    }
}
