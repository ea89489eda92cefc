package io.hintio.cli;

import io.hintio.HintIO;
import java.time.Duration;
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
            io.closeAsync().timeout(GRACE).onErrorComplete().block();
        });
        Runtime.getRuntime().addShutdownHook(hook);
        return work.thenReturn(true)
                .takeUntilOther(signalled.asMono())
                .blockOptional()
                .isPresent();
    }
}
