package io.hintio.cli;

import io.hintio.HintIO;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets Ctrl-C and SIGTERM end a command's work, so that its temporary files are removed before the JVM ends. */
final class Interruptible {
    /** A read from a silent pipe or a dead server may never end, and must not hold up the exit. */
    private static final long GRACE_SECONDS = 5;

    private Interruptible() {}

    /** Does blocking work that cleans up when it is interrupted. A signal interrupts it, and lets it clean up. */
    static <T> T call(Supplier<T> work) {
        return call(Thread.currentThread()::interrupt, work);
    }

    /** The same for work that {@code stop} ends. */
    static <T> T call(Runnable stop, Supplier<T> work) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!ended.isDone()) {
                stop.run();
                awaitBriefly(ended);
            }
        }));
        try {
            return work.get();
        } finally {
            ended.complete(null);
        }
    }

    /**
     * Closes the instances from a shutdown hook, and waits a few seconds at most. Just exiting would not do: a server
     * keeps the session of a client that vanishes, and makes other clients wait for it.
     */
    static void closeAtExit(List<HintIO> instances) {
        awaitBriefly(CompletableFuture.allOf(instances.stream()
                .map(io -> CompletableFuture.runAsync(io::close, task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new)));
    }

    private static void awaitBriefly(CompletableFuture<Void> end) {
        end.exceptionally(failure -> null)
                .completeOnTimeout(null, GRACE_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
