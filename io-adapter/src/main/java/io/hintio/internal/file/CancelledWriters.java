package io.hintio.internal.file;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The names whose open for writing was cancelled, in any {@code HintIO}, and whose file is not closed yet. Such a file
 * may still be truncated, written or renamed into place, so the next writer of the name waits for it.
 */
public final class CancelledWriters {
    private static final CompletableFuture<Void> NONE = CompletableFuture.completedFuture(null);
    private static final Map<String, CompletableFuture<Void>> CLOSING = new ConcurrentHashMap<>();

    private CancelledWriters() {}

    /** {@code closed} must complete normally. */
    public static void add(String name, CompletableFuture<Void> closed) {
        String key = keyOf(name);
        CompletableFuture<Void> all = CLOSING.merge(key, closed, CompletableFuture::allOf);
        all.thenRun(() -> CLOSING.remove(key, all));
    }

    /** Completes once the cancelled writers of this name so far have closed their files. */
    public static CompletableFuture<Void> closed(String name) {
        return CLOSING.isEmpty() ? NONE : CLOSING.getOrDefault(keyOf(name), NONE);
    }

    private static String keyOf(String name) {
        try {
            return Path.of(name).toAbsolutePath().normalize().toString();
        } catch (InvalidPathException refusedByItsOpen) {
            return name;
        }
    }
}
