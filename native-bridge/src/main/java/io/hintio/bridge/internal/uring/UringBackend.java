package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.bridge.internal.posix.PosixBackend;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.DriverContext;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.OpenRequest;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The posix backend, with a ring for each event loop. Until there are loops, it loads no class of Netty. */
final class UringBackend extends PosixBackend {
    private static final String NO_RING =
            "threads: the ring serves only " + String.join(", ", Descriptor.TESTED_ON_LOOP) + ", and this is ";

    private final Ring.Limits limits;
    private volatile @Nullable Rings rings;

    UringBackend(DriverContext context, Ring.Limits limits) {
        super(context);
        this.limits = limits;
    }

    @Override
    public String offer(OpenRequest request) {
        return Descriptor.servesOnLoop(request.volume())
                ? "ring"
                : NO_RING + request.volume().mountType();
    }

    @Override
    public void verify() throws UnavailableException {
        NettyRings.require();
    }

    @Override
    public Map<EventLoop, LoopCalls> attach(List<EventLoop> loops) throws UnavailableException {
        NettyRings.require();
        Rings started = new Rings(loops, limits);
        rings = started;
        return started.calls(context.blockingPool());
    }

    @Override
    public void close() {
        Rings started = rings;
        if (started != null) {
            started.close();
        }
    }
}
