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

/** Opens one file: on the ring where that cannot wait, and otherwise on the pool. */
record UringOpen(OpenRequest request, Ring ring, SharedWork work) implements Backend.Offer {
    @Override
    public CompletionStage<DriverFile> open() {
        CompletableFuture<DriverFile> opened = new CompletableFuture<>();
        // The kernel tries a ring's open on the submitting thread, which a server's round trip would stall.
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
            // A link on the way, or any other doubt, is settled by an ordinary open.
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
            // It may be a pipe or a device, or have turned out to lie on other storage.
            opened.complete(open.onLoop() ? new UringFile(open, work, ring) : new PosixFile(open, work));
        } catch (Throwable failure) {
            opened.completeExceptionally(failure);
        }
    }
}
