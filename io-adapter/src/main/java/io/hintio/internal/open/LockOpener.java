package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import java.util.Optional;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Opens a file once more, only to lock it.
 *
 * @param identity the file that is meant, if its driver can tell
 * @param close frees a descriptor that leads to another file
 */
record LockOpener(
        Drivers drivers,
        Mount mount,
        OpenRequest request,
        Optional<FileInfo.Identity> identity,
        Function<DriverFile, Mono<Void>> close) {
    Mono<DriverFile> open(Cancellation cancellation) {
        return Mono.fromCallable(() -> OpenPlan.ofExisting(request, request.path()))
                .flatMap(existing -> Mono.fromCallable(() -> drivers.offerLocks(existing))
                        .flatMap(offer -> mount.open(existing, offer, cancellation)))
                .flatMap(this::requireSameFile);
    }

    private Mono<DriverFile> requireSameFile(DriverFile file) {
        if (identity.isEmpty() || file.identity().isEmpty() || identity.equals(file.identity())) {
            return Mono.just(file);
        }
        return Cleanup.thenFail(
                close.apply(file),
                new HintIOException(ErrorClass.IO, "its name now leads to another file", Errno.ESTALE, null));
    }
}
