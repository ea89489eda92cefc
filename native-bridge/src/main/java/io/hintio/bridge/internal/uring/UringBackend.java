package io.hintio.bridge.internal.uring;

import static java.util.Objects.requireNonNull;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import io.netty.channel.EventLoop;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.uring.IoUringIoHandle;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a ring for each event loop, and opens files for it. */
final class UringBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(UringBackend.class);
    private static final int MAX_OWN_LOOPS = 2;

    private final Executor pool;
    private final IdentityHashMap<EventLoop, Ring> rings = new IdentityHashMap<>();
    private final List<IoEventLoopGroup> ownLoops = new ArrayList<>();

    UringBackend(DriverContext context, Ring.Limits limits) throws UnavailableException {
        pool = context.blockingPool();
        List<EventLoop> ringless = new ArrayList<>();
        for (EventLoop loop : context.eventLoops()) {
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

    /** Makes do with fewer than wanted, since the limit on locked memory may allow only some. */
    private List<Ring> startOwnRings(int wanted, Ring.Limits limits) throws UnavailableException {
        List<Ring> own = new ArrayList<>();
        try {
            while (own.size() < wanted) {
                IoEventLoopGroup group = new MultiThreadIoEventLoopGroup(
                        1, new DefaultThreadFactory("hintio-ring", true), IoUringIoHandler.newFactory());
                ownLoops.add(group);
                own.add(new Ring(group.next(), limits));
            }
        } catch (RuntimeException refused) {
            if (own.isEmpty()) {
                throw UringDriver.unavailable(refused);
            }
            LOG.debug("The event loops share {} rings", own.size(), refused);
        }
        return own;
    }

    @Override
    public Offer offer(OpenRequest request) {
        Ring ring = requireNonNull(rings.get(request.eventLoop()));
        // The kernel tries a ring's open on the submitting thread, which a server's round trip would stall.
        boolean inline = request.volume().isLocal() && request.has(Flag.LINK_FREE) && !request.has(Flag.WRITE);
        return inline ? () -> openOnRing(request, ring) : () -> openOnPool(request, ring);
    }

    private CompletionStage<DriverFile> openOnPool(OpenRequest request, Ring ring) {
        return CompletableFuture.supplyAsync(
                () -> new UringFile(Descriptor.open(request), pool, ring, request), pool);
    }

    private CompletionStage<DriverFile> openOnRing(OpenRequest request, Ring ring) {
        CompletableFuture<Integer> opened = new CompletableFuture<>();
        ring.open(Linux.cString(request.path()), Descriptor.flagsOf(request), opened::complete);
        return opened.thenCompose(result -> {
            if (result >= 0) {
                return CompletableFuture.completedFuture(
                        new UringFile(Descriptor.adopt(result, request), pool, ring, request));
            }
            // A link on the way, or any other doubt, is settled by an ordinary open.
            return result == -Errno.ENOENT.number()
                    ? CompletableFuture.failedFuture(new HintIOException(Errno.ENOENT))
                    : openOnPool(request, ring);
        });
    }

    @Override
    public void close() {
        rings.values().forEach(Ring::close);
        ownLoops.forEach(
                group -> group.shutdownGracefully(0, 10, TimeUnit.SECONDS).awaitUninterruptibly());
    }
}
