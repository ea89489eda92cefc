package io.hintio.internal.nio;

import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * The driver that calls {@code FileChannel} on the blocking pool. It does not declare locks as a capability, because a
 * process loses the JDK's locks on a file when it closes any channel of that file.
 */
public final class NioDriver implements Driver {
    /** For the ServiceLoader. */
    public NioDriver() {}

    @Override
    public String name() {
        return "nio";
    }

    @Override
    public int priority() {
        return 10;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.DIRECT_IO);
    }

    @Override
    public Backend start(DriverContext context) {
        return backend(context.blockingPool(), false);
    }

    /**
     * A backend whose files serve only to hold the short locks of single writes. hintio delays every close of the same
     * file until those locks are released, since a close would drop them.
     */
    public static Backend lenderOfLocks(DriverContext context) {
        return backend(context.blockingPool(), true);
    }

    private static Backend backend(Executor pool, boolean locksDelayCloses) {
        return request -> new Backend.Offer() {
            @Override
            public CompletionStage<DriverFile> open() {
                return CompletableFuture.supplyAsync(() -> NioOpen.open(request, pool, locksDelayCloses), pool);
            }

            @Override
            public String transfers() {
                return "threads";
            }
        };
    }
}
