package io.hintio.bridge.internal.posix;

import io.hintio.spi.Backend;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Opens files that are served by the C library's calls. The io_uring backend extends this class, and uses it for the
 * files that no ring serves.
 */
public class PosixBackend implements Backend {
    private final Function<EventLoop, SharedWork> workOfLoop;

    public PosixBackend(DriverContext context) {
        workOfLoop = SharedWork.perLoop(context.eventLoops(), context.blockingPool());
    }

    @Override
    public Offer offer(OpenRequest request) {
        return onThreads(request, "threads");
    }

    /**
     * Offers to open the file for the C library's calls. Users see {@code transfers} as the hint
     * {@code hintio_transfers}.
     */
    protected final Offer onThreads(OpenRequest request, String transfers) {
        return new Offer() {
            @Override
            public CompletionStage<DriverFile> open() {
                return open(workOf(request).pool());
            }

            @Override
            public CompletionStage<DriverFile> open(Executor thread) {
                return CompletableFuture.supplyAsync(
                        () -> new PosixFile(Descriptor.open(request), workOf(request)), thread);
            }

            @Override
            public String transfers() {
                return transfers;
            }
        };
    }

    protected final SharedWork workOf(OpenRequest request) {
        return workOfLoop.apply(request.eventLoop());
    }

    @Override
    public final Namespace namespace() {
        return new PosixNamespace(Backend.super.namespace());
    }
}
