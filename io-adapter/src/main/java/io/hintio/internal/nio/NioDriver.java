package io.hintio.internal.nio;

import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import java.io.IOException;
import java.util.Set;

/**
 * The driver that calls {@code FileChannel}. It does not declare locks as a capability, because a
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
        return new NioBackend(context.mountedNames(), false);
    }

    /**
     * A backend whose files serve only to hold the short locks of single writes. hintio delays every close of the same
     * file until those locks are released, since a close would drop them.
     */
    public static Backend lenderOfLocks(DriverContext context) {
        return new NioBackend(context.mountedNames(), true);
    }

    private record NioBackend(Namespace namespace, boolean locksDelayCloses) implements Backend {
        @Override
        public String offer(OpenRequest request) {
            return "threads";
        }

        @Override
        public DriverFile open(OpenRequest request) throws IOException {
            return Uninterrupted.run(() -> NioOpen.open(request, locksDelayCloses));
        }
    }
}
