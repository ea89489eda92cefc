package io.hintio.hadoop;

import io.hintio.ParallelFile;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes files that were only read without making the reader wait, which on a server is one round trip in three. */
final class BackgroundCloses {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundCloses.class);
    private static final int MAX_UNFINISHED = 64;

    private final Semaphore slots = new Semaphore(MAX_UNFINISHED);
    private final Set<CompletableFuture<?>> unfinished =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    /** Waits only while too many closes are unfinished. */
    @SuppressWarnings("CollectionUndefinedEquality") // the set compares by identity
    void close(ParallelFile file) {
        slots.acquireUninterruptibly();
        CompletableFuture<?> closed = new CompletableFuture<>();
        unfinished.add(closed);
        file.close()
                .doFinally(signal -> {
                    unfinished.remove(closed);
                    slots.release();
                    closed.complete(null);
                })
                .subscribe(null, failure -> LOG.warn("Closing a file that was read failed: {}", failure.getMessage()));
    }

    /** Waits for the closes begun so far. On NFS, removing an open file leaves an entry that blocks its directory. */
    void await() throws IOException {
        Blocking.await(CompletableFuture.allOf(unfinished.toArray(new CompletableFuture<?>[0]))
                .thenApply(done -> true));
    }
}
