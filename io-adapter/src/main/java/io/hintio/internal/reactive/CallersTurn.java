package io.hintio.internal.reactive;

import io.hintio.internal.file.Order;
import io.hintio.internal.threads.Waiting;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Holds a place in a file's order for a call that a blocking caller makes on its own thread. */
final class CallersTurn extends Operation {
    private final CompletableFuture<@Nullable Void> begun = new CompletableFuture<>();

    CallersTurn(LoopFile file, Order.Kind kind, String name, long start, long end) {
        super(file, kind, name, start, end);
    }

    /** Blocks until the call may be made, and gives what ends its turn. */
    Runnable await() {
        file.submit(this, (ignored, refusal) -> {
            if (refusal != null) {
                begun.completeExceptionally(refusal);
            }
        });
        Waiting.join(begun);
        return () -> file.loop().runUnlessEnded(() -> end(0, null));
    }

    @Override
    protected void start() {
        begun.complete(null);
    }
}
