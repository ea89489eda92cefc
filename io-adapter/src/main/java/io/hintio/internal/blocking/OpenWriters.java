package io.hintio.internal.blocking;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.BlockingPool;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The buffered files of one {@code HintIO} that are open for writing. A program that never closes one must not lose
 * what it wrote, so they are flushed when the {@code HintIO} closes and when the JVM exits. An idle one is
 * also flushed when others need its memory.
 */
public final class OpenWriters {
    private final Set<BufferedFile> files = ConcurrentHashMap.newKeySet();
    private final BlockingPool pool;
    private final Runnable watchForExit;
    private final AtomicReference<@Nullable HintIOException> firstLoss = new AtomicReference<>();
    private volatile boolean ending;

    /** The idle files that wait to be emptied, for each mount that has a thread at that task. Guarded by this. */
    private final Map<Mount, Set<BufferedFile>> idle = new HashMap<>();

    /** {@code watchForExit} makes sure that {@link #end} is called when the JVM exits. */
    public OpenWriters(BlockingPool pool, Runnable watchForExit) {
        this.pool = pool;
        this.watchForExit = watchForExit;
    }

    public void add(BufferedFile file) {
        files.add(file);
        watchForExit.run();
        if (ending) {
            file.writeThrough();
        }
    }

    public void remove(BufferedFile file) {
        files.remove(file);
    }

    /**
     * Flushes every file, and lets none keep bytes back from now on. Each mount gets a thread, so that one that hangs
     * holds up no other.
     */
    public CompletableFuture<Void> end() {
        ending = true;
        files.forEach(BufferedFile::writeThrough);
        return CompletableFuture.allOf(
                files.stream()
                        .filter(BufferedFile::isDirty)
                        .collect(Collectors.groupingBy(BufferedFile::mount))
                        .values()
                        .stream()
                        .map(this::flush)
                        .toArray(CompletableFuture<?>[]::new));
    }

    /** Flushes files that have no caller any more, on a new thread. */
    public CompletableFuture<Void> flush(List<BufferedFile> unflushed) {
        return CompletableFuture.runAsync(() -> unflushed.forEach(this::flush), pool::executeApart);
    }

    private void flush(BufferedFile file) {
        try {
            file.flush();
        } catch (HintIOException failure) {
            lost(failure);
        }
    }

    /** Flushes an idle file and frees its buffers, on a thread for its mount. This does not wait. */
    synchronized void emptyLater(BufferedFile file) {
        Mount mount = file.mount();
        if (idle.containsKey(mount) || BlockingPool.tryStart(() -> emptyIdleFiles(mount))) {
            idle.computeIfAbsent(mount, unused -> new LinkedHashSet<>()).add(file);
        }
    }

    private void emptyIdleFiles(Mount mount) {
        for (BufferedFile file = nextIdle(mount); file != null; file = nextIdle(mount)) {
            file.empty();
        }
    }

    private synchronized @Nullable BufferedFile nextIdle(Mount mount) {
        Set<BufferedFile> waiting = idle.getOrDefault(mount, Set.of());
        if (waiting.isEmpty()) {
            idle.remove(mount);
            return null;
        }
        BufferedFile next = waiting.iterator().next();
        waiting.remove(next);
        return next;
    }

    /** Notes a failure that no caller is there to receive. */
    public void lost(Throwable cause) {
        HintIOException failure = Failures.of(cause);
        HintIOException loss = failure.withReason(failure.reason() + "; the file was never closed, and has lost bytes");
        Logs.of(OpenWriters.class).error("{}", loss.getMessage());
        firstLoss.compareAndSet(null, loss);
    }

    /** Throws if a file that was never closed has lost bytes. */
    public void requireNoLoss() {
        HintIOException loss = firstLoss.get();
        if (loss != null) {
            throw loss;
        }
    }
}
