package io.hintio.internal.blocking;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.BlockingPool;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The buffered files of one {@code HintIO} that are open for writing. A program that never closes one must not lose
 * what it wrote, so they are flushed when the {@code HintIO} closes and when the JVM exits.
 */
public final class OpenWriters {
    private static final Logger LOG = Logs.of(OpenWriters.class);

    /** A server that hangs must not keep the JVM from ending. */
    private static final long EXIT_PATIENCE_SECONDS = 60;

    private final Set<BufferedFile> files = ConcurrentHashMap.newKeySet();

    // Guarded by this.
    private @Nullable Thread exitHook;

    public void add(BufferedFile file) {
        files.add(file);
        watchForExit();
    }

    public void remove(BufferedFile file) {
        files.remove(file);
    }

    /** Completes when every file is flushed. Each mount gets a thread, so that one that hangs holds up no other. */
    public CompletableFuture<Void> flushAll() {
        return CompletableFuture.allOf(
                files.stream()
                        .filter(BufferedFile::isDirty)
                        .collect(Collectors.groupingBy(BufferedFile::mount))
                        .values()
                        .stream()
                        .map(OpenWriters::flush)
                        .toArray(CompletableFuture<?>[]::new));
    }

    /** Flushes the files on a new thread. A failure is only logged, because no caller is left to receive it. */
    public static CompletableFuture<Void> flush(List<BufferedFile> unflushed) {
        return CompletableFuture.runAsync(
                () -> unflushed.forEach(OpenWriters::flushOrLog),
                task -> BlockingPool.newThread(task).start());
    }

    private static void flushOrLog(BufferedFile file) {
        try {
            file.flush();
        } catch (HintIOException failure) {
            LOG.error("A file that was never closed has lost bytes: {}", failure.getMessage());
        }
    }

    private synchronized void watchForExit() {
        if (exitHook == null) {
            exitHook = new Thread(
                    () -> flushAll()
                            .completeOnTimeout(null, EXIT_PATIENCE_SECONDS, TimeUnit.SECONDS)
                            .join(),
                    "hintio-flush-at-exit");
            unlessExiting(Runtime.getRuntime()::addShutdownHook, exitHook);
        }
    }

    /** Stops watching for the JVM's exit. */
    public synchronized void close() {
        if (exitHook != null) {
            unlessExiting(Runtime.getRuntime()::removeShutdownHook, exitHook);
        }
    }

    private static void unlessExiting(Consumer<Thread> change, Thread hook) {
        try {
            change.accept(hook);
        } catch (IllegalStateException exiting) {
            LOG.debug("The JVM is exiting", exiting);
        }
    }
}
