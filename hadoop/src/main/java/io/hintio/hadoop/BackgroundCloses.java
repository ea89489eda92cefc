package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes files that were only read without making the reader wait, which on a server is one round trip in three. */
final class BackgroundCloses {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundCloses.class);
    private static final int MAX_UNFINISHED = 64;

    private final Map<ParallelFile, CompletableFuture<Boolean>> unfinished = new ConcurrentHashMap<>();

    /** If too many closes are unfinished, it waits for this one. The others may be on a mount that hangs. */
    void close(ParallelFile file) throws IOException {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        unfinished.put(file, closed);
        file.close()
                .doFinally(signal -> {
                    unfinished.remove(file);
                    closed.complete(true);
                })
                .subscribe(null, failure -> LOG.warn("Closing a file that was read failed: {}", failure.getMessage()));
        if (unfinished.size() > MAX_UNFINISHED) {
            Blocking.await(closed);
        }
    }

    /**
     * Waits for the closes begun so far on the mount that holds this name. On NFS, removing an open file leaves an entry
     * that blocks its directory.
     */
    void awaitBefore(HintIO io, File changed) throws IOException {
        if (unfinished.isEmpty()) {
            return;
        }
        // The name's own directory decides, even if the name is a link to another mount.
        String sibling = new File(changed.getParentFile(), ".").getPath();
        String mount =
                Blocking.await(io.hints(sibling).map(BackgroundCloses::mountOf).onErrorReturn(""));
        await(file -> mountOf(file.hints()).equals(mount));
    }

    /** Waits for all the closes begun so far. */
    void awaitAll() throws IOException {
        await(file -> true);
    }

    private void await(Predicate<ParallelFile> concerned) throws IOException {
        for (Map.Entry<ParallelFile, CompletableFuture<Boolean>> closing :
                Map.copyOf(unfinished).entrySet()) {
            if (concerned.test(closing.getKey())) {
                Blocking.await(closing.getValue().copy());
            }
        }
    }

    private static String mountOf(Hints hints) {
        return hints.get("hintio_mount").map(Hint::value).orElse("");
    }
}
