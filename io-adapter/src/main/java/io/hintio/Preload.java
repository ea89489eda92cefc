package io.hintio;

import io.hintio.core.Info;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.group.Group;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.BlockingPool;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Most of the time to a JVM's first open goes into loading classes. This loads JNA, Reactor, the hints and the
 * larger classes of an open on a second thread, while the first start loads Netty and Vert.x.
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
    @SuppressWarnings("ReturnValueIgnored") // only the side effect of the reflection is wanted
    private static void load(Runnable loadNativeCode) {
        loadNativeCode.run();
        Flux.empty().then().subscribe();
        SiteHints.NONE.merge("/", Info.empty(), Info.empty(), Info.empty());
        Group.solo();
        // Reflection makes the JVM verify a class, and load what that needs. It runs no static initializer, so it
        // cannot deadlock with the first thread.
        Stream.of(
                        Mounts.class,
                        Mount.class,
                        Locator.class,
                        NameOperations.class,
                        Opener.class,
                        Sessions.class,
                        Router.class,
                        ParallelFile.class,
                        OpenFile.class)
                .forEach(Class::getDeclaredConstructors);
    }
}
