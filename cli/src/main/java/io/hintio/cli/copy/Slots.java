package io.hintio.cli.copy;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Bounds how much work runs at once, without blocking a thread. The latest to wait goes first, so a tree is worked on
 * depth first and few of its directories wait in memory.
 */
final class Slots {
    private final Deque<CompletableFuture<Void>> waiting = new ArrayDeque<>();
    private int free;

    Slots(int count) {
        this.free = count;
    }

    <T> Mono<T> run(Mono<T> work) {
        return Mono.defer(() -> {
            CompletableFuture<Void> turn = take();
            return Mono.fromFuture(turn, true).then(work).doFinally(end -> {
                if (!turn.cancel(false)) {
                    release();
                }
            });
        });
    }

    private synchronized CompletableFuture<Void> take() {
        if (free > 0) {
            free--;
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> turn = new CompletableFuture<>();
        waiting.push(turn);
        return turn;
    }

    private void release() {
        CompletableFuture<Void> next = nextOrFree();
        while (next != null && !next.complete(null)) {
            next = nextOrFree();
        }
    }

    private synchronized @Nullable CompletableFuture<Void> nextOrFree() {
        if (waiting.isEmpty()) {
            free++;
        }
        return waiting.poll();
    }
}
