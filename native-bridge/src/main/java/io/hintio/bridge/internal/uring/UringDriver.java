package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.vertx.core.transport.Transport;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The io_uring driver. A file uses the ring of its own event loop. If that loop has no ring, the file uses a loop that
 * the driver has started.
 */
public final class UringDriver implements Driver {
    private static final Setting<Integer> RING_DEPTH =
            Setting.integer("RING_DEPTH", 2048, 1, Ring.MAX_DEPTH, "The most file calls in flight on one ring.");
    private static final Setting<Integer> WORKERS = Setting.integer(
            "WORKERS", 256, 1, 4096, "The most kernel threads per ring for file calls that have to wait.");

    /** For the ServiceLoader. */
    public UringDriver() {}

    @Override
    public String name() {
        return "uring";
    }

    @Override
    public int priority() {
        return 80;
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(RING_DEPTH, WORKERS);
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.allOf(Capability.class);
    }

    @Override
    public Optional<Transport> transport() {
        try {
            NettyRings.require();
            return Optional.ofNullable(Transport.IO_URING);
        } catch (UnavailableException reportedByAttach) {
            return Optional.empty();
        }
    }

    @Override
    public Backend start(DriverContext context) throws UnavailableException {
        Linux.require();
        // Netty is asked only when there are loops, since a blocking caller needs none of its classes.
        int refusal = TrialRing.setupError();
        if (refusal != 0) {
            throw RingRefusal.ofKernel(refusal);
        }
        Settings settings = context.settings();
        return new UringBackend(
                context, new Ring.Limits(settings.get(name(), RING_DEPTH), settings.get(name(), WORKERS)));
    }
}
