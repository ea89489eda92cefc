package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.posix.SharedWork;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.LoopCalls;
import io.netty.channel.EventLoop;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.uring.IoUringIoHandle;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;

/** Finds or starts a ring for each event loop. */
final class Rings {
    private static final Logger LOG = Logs.of(Rings.class);
    private static final int MAX_OWN_LOOPS = 2;

    private final IdentityHashMap<EventLoop, Ring> rings = new IdentityHashMap<>();
    private final List<IoEventLoopGroup> ownLoops = new ArrayList<>();

    Rings(List<EventLoop> loops, Ring.Limits limits) throws UnavailableException {
        List<EventLoop> ringless = new ArrayList<>();
        for (EventLoop loop : loops) {
            if (loop instanceof IoEventLoop io && io.isCompatible(IoUringIoHandle.class)) {
                rings.put(loop, new Ring(io, limits));
            } else {
                ringless.add(loop);
            }
        }
        List<Ring> own = startOwnRings(Math.min(ringless.size(), MAX_OWN_LOOPS), limits);
        for (int i = 0; i < ringless.size(); i++) {
            rings.put(ringless.get(i), own.get(i % own.size()));
        }
    }

    /**
     * Starts event loops with rings of their own. It accepts fewer than it wanted, since the limit on locked memory may
     * allow only some, and fails only if it gets none.
     */
    private List<Ring> startOwnRings(int wanted, Ring.Limits limits) throws UnavailableException {
        List<Ring> own = new ArrayList<>();
        try {
            while (own.size() < wanted) {
                IoEventLoopGroup group = new MultiThreadIoEventLoopGroup(
                        1, new DefaultThreadFactory("hintio-ring", true), IoUringIoHandler.newFactory());
                ownLoops.add(group);
                own.add(new Ring(group.next(), limits));
            }
        } catch (RuntimeException | LinkageError refused) {
            if (own.isEmpty()) {
                throw RingRefusal.of(refused);
            }
            LOG.debug("The event loops share {} rings", own.size(), refused);
        }
        return own;
    }

    Map<EventLoop, LoopCalls> calls(Executor pool) {
        Map<EventLoop, LoopCalls> calls = new HashMap<>();
        rings.forEach((loop, ring) -> calls.put(loop, new RingCalls(ring, new SharedWork(loop, pool))));
        return calls;
    }

    void close() {
        rings.values().forEach(Ring::close);
        ownLoops.forEach(
                group -> group.shutdownGracefully(0, 10, TimeUnit.SECONDS).awaitUninterruptibly());
    }
}
