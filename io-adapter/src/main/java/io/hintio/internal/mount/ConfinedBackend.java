package io.hintio.internal.mount;

import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.Pin;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * Wraps a driver's backend. To open a file in a {@link Confinement}, it pins the file's directory and gives the driver
 * a path through that pin, so that the open follows no link. Other opens go to the driver unchanged.
 */
record ConfinedBackend(Backend driver, Namespace namespace, Confinement confinement, Executor pool) implements Backend {
    @Override
    public Offer offer(OpenRequest request) throws UnavailableException {
        Offer plain = driver.offer(request);
        if (!confinement.covers(request.path())) {
            return plain;
        }
        // Pinning blocks, so the path through the pin is known only later, on the pool. Release this offer now, and ask
        // the driver for a new one there.
        String transfers = plain.transfers();
        plain.release();
        return new Offer() {
            @Override
            public CompletionStage<DriverFile> open() {
                return CompletableFuture.supplyAsync(() -> pinAndOpen(request), pool)
                        .thenCompose(opening -> opening);
            }

            @Override
            public String transfers() {
                return transfers;
            }
        };
    }

    private CompletionStage<DriverFile> pinAndOpen(OpenRequest request) {
        Set<OpenRequest.Flag> flags = EnumSet.of(OpenRequest.Flag.NO_FOLLOW);
        flags.addAll(request.flags());
        flags.remove(OpenRequest.Flag.LINK_FREE);
        Pin parent = confinement.pinParent(request.path());
        CompletionStage<DriverFile> opening;
        try {
            opening = driver.offer(new OpenRequest(
                            parent.path().resolve(request.path().getFileName()),
                            flags,
                            request.permissions(),
                            request.volume(),
                            request.eventLoop(),
                            request.hints()))
                    .open(Runnable::run);
        } catch (UnavailableException | RuntimeException | Error failure) {
            opening = CompletableFuture.failedFuture(failure);
        }
        return opening.whenComplete((file, failure) -> parent.close());
    }

    @Override
    public void verify() throws UnavailableException {
        driver.verify();
    }

    @Override
    public void close() {
        driver.close();
    }
}
