package io.hintio.cli;

import io.hintio.HintIO;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Lets Ctrl-C and SIGTERM cancel a command's work, so that its temporary files are removed before the JVM ends. */
final class Interruptible {
    /** A read from a silent pipe or a dead server may never end, and must not hold up the exit. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private Interruptible() {}

    /** Waits for the work. After a signal it returns false at once, and the JVM exits with that signal's status. */
    static boolean await(HintIO io, Mono<?> work) {
        Sinks.Empty<Void> signalled = Sinks.empty();
        Thread hook = new Thread(() -> {
            signalled.tryEmitEmpty();
            closeAtExit(List.of(io));
        });
        Runtime.getRuntime().addShutdownHook(hook);
        return work.thenReturn(true)
                .takeUntilOther(signalled.asMono())
                .blockOptional()
                .isPresent();
    }

    /** Does blocking work that cleans up when it is interrupted. A signal interrupts it, and lets it clean up. */
    static <T> T call(Supplier<T> work) {
        Thread worker = Thread.currentThread();
        Sinks.Empty<Void> ended = Sinks.empty();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            worker.interrupt();
            ended.asMono().timeout(GRACE).onErrorComplete().block();
        }));
        try {
            return work.get();
        } finally {
            ended.tryEmitEmpty();
        }
    }

    /**
     * Closes the instances from a shutdown hook, and waits a few seconds at most. Just exiting would not do: a server
     * keeps the session of a client that vanishes, and makes other clients wait for it.
     */
    static void closeAtExit(List<HintIO> instances) {
        Mono.whenDelayError(instances.stream().map(HintIO::closeAsync).toList())
                .timeout(GRACE)
                .onErrorComplete()
                .block();
    }
}
