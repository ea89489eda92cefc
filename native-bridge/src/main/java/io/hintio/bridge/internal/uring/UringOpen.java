package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.bridge.internal.posix.PosixFile;
import io.hintio.bridge.internal.posix.SharedWork;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Opens one file. It uses the ring if the open cannot block the event loop, and the thread pool otherwise. */
record UringOpen(OpenRequest request, Ring ring, SharedWork work) implements Backend.Offer {
    @Override
    public CompletionStage<DriverFile> open() {
        CompletableFuture<DriverFile> opened = new CompletableFuture<>();
        // The kernel first tries a ring's open on the thread that submits it, which is the event loop. A link could
        // lead to a server, and the loop would then wait for a round trip.
        if (request.has(Flag.LINK_FREE) && !request.has(Flag.WRITE)) {
            ring.open(Linux.cString(request.path()), Descriptor.flagsOf(request), result -> answered(result, opened));
        } else {
            openOnPool(opened);
        }
        return opened;
    }

    @Override
    public CompletionStage<DriverFile> open(Executor waitingCaller) {
        CompletableFuture<DriverFile> opened = new CompletableFuture<>();
        waitingCaller.execute(() -> complete(opened, () -> Descriptor.open(request)));
        return opened;
    }

    @Override
    public String transfers() {
        return "ring";
    }

    private void answered(int result, CompletableFuture<DriverFile> opened) {
        if (result >= 0) {
            work.add(() -> complete(opened, () -> Descriptor.adopt(result, request)));
        } else if (result == -Errno.ENOENT.number()) {
            opened.completeExceptionally(new HintIOException(Errno.ENOENT));
        } else {
            // The ring's open refuses any symbolic link in the path. After that or any other error, an ordinary open
            // gives the final answer.
            openOnPool(opened);
        }
    }

    private void openOnPool(CompletableFuture<DriverFile> opened) {
        try {
            work.pool().execute(() -> complete(opened, () -> Descriptor.open(request)));
        } catch (RuntimeException | OutOfMemoryError noThread) {
            opened.completeExceptionally(noThread);
        }
    }

    private void complete(CompletableFuture<DriverFile> opened, Supplier<Descriptor> descriptor) {
        try {
            Descriptor open = descriptor.get();
            // The ring does not serve a pipe, a device, or a file that turns out to lie on other storage.
            opened.complete(open.onLoop() ? new UringFile(open, work, ring) : new PosixFile(open, work));
        } catch (Throwable failure) {
            opened.completeExceptionally(failure);
        }
    }
}
