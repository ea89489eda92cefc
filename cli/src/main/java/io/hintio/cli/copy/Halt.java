package io.hintio.cli.copy;

import java.util.concurrent.CompletableFuture;

/** Ends a tree's copy early, at a signal or when a rank is lost. Any thread may use it. */
public final class Halt {
    private final CompletableFuture<RuntimeException> cause = new CompletableFuture<>();

    /** The copy begins no further work, and throws this once it has cleaned up. Only the first cause counts. */
    public void because(RuntimeException reason) {
        cause.complete(reason);
    }

    boolean isRequested() {
        return cause.isDone();
    }

    void check() {
        if (isRequested()) {
            throw cause.join();
        }
    }

    /** Waits for a call among the ranks, whose failure is a cause too. */
    <T> T await(CompletableFuture<T> call) {
        CompletableFuture.anyOf(watching(call), cause).join();
        check();
        return call.join();
    }

    /** Makes the call's failure a cause. The result completes after the call, and never fails. */
    CompletableFuture<?> watching(CompletableFuture<?> call) {
        return call.handle((value, failure) -> failure != null
                && cause.complete(
                        failure instanceof RuntimeException unchecked
                                ? unchecked
                                : new IllegalStateException(failure)));
    }
}
