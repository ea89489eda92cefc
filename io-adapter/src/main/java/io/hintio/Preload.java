package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.runtime.BlockingPool;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Most of the time to a JVM's first open goes into loading classes. This loads JNA, Reactor and the hints on a second
 * thread, while the first start loads Netty and Vert.x.
 */
final class Preload {
    private static @Nullable CompletableFuture<Void> done;

    private Preload() {}

    /**
     * Starts the loading, once per JVM. The result never fails: a class that cannot be loaded here fails again where it
     * is needed, and is reported there.
     */
    static synchronized CompletableFuture<Void> once(Runnable loadNativeCode) {
        if (done == null) {
            done = CompletableFuture.runAsync(
                            () -> load(loadNativeCode),
                            task -> BlockingPool.newThread(task).start())
                    .exceptionally(reportedLater -> null);
        }
        return done;
    }

    /** Loads the classes in the order in which the start will need them. */
    private static void load(Runnable loadNativeCode) {
        loadNativeCode.run();
        Flux.empty().then().subscribe();
        requireNonNull(HintTable.ACCESS_STYLE);
    }
}
