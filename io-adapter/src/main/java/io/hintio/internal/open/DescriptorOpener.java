package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.internal.file.Descriptors;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Mono;

/** Picks the driver for one file and gets its descriptors, giving way on whatever the storage refuses. */
final class DescriptorOpener {
    private final OpenRequest request;
    private final MergedHints hints;
    private final Drivers.Choice choice;
    private final boolean readsOnlyToSieve;
    private final Map<String, String> refused;

    /** {@code request} is what the caller needs. After this, {@link #open} or {@link #openLater} must be called. */
    DescriptorOpener(Drivers drivers, OpenRequest request, MergedHints hints, boolean uniqueOpen) {
        Toggle sieving = hints.get(HintTable.ROMIO_DS_WRITE);
        this.readsOnlyToSieve =
                !request.has(Flag.READ) && (sieving == Toggle.ENABLE || (sieving == Toggle.AUTOMATIC && uniqueOpen));
        this.request = request;
        this.hints = hints;
        this.choice = drivers.choose(readsOnlyToSieve ? with(request, Flag.READ) : request, hints);
        this.refused = new HashMap<>(choice.refused());
    }

    StartedDriver driver() {
        return choice.driver();
    }

    /** Must not be cancelled, or a descriptor would be lost. */
    Mono<Descriptors> open() {
        return finish(take(choice.offer()));
    }

    /** Gives the driver's offer back at once, and asks the same driver again if the result is ever subscribed to. */
    Mono<Descriptors> openLater() {
        choice.offer().release();
        return finish(reopen(readsOnlyToSieve ? with(request, Flag.READ) : request));
    }

    private Mono<Descriptors> finish(Mono<DriverFile> first) {
        Mono<Descriptors> opened = first.map(file -> new Descriptors(file, null, readable(), refused));
        if (readsOnlyToSieve) {
            opened = opened.onErrorResume(failure -> Failures.is(failure, Errno.EACCES), failure -> openWriteOnly());
        }
        return !directHints().isEmpty() ? opened.flatMap(this::addDirect) : opened;
    }

    private boolean readable() {
        return readsOnlyToSieve || request.has(Flag.READ);
    }

    private Mono<Descriptors> openWriteOnly() {
        refused.put(HintTable.ROMIO_DS_WRITE.name(), "sieving reads the file, which this user may only write");
        return reopen(request).map(file -> new Descriptors(file, null, false, refused));
    }

    private Mono<Descriptors> addDirect(Descriptors plain) {
        if (!driver().capabilities().contains(Capability.DIRECT_IO)) {
            return refuseDirect(plain, "the " + driver().name() + " driver has no direct I/O");
        }
        if (plain.buffered().kind() == DriverFile.Kind.PIPE) {
            return refuseDirect(plain, "a pipe has no page cache to bypass");
        }
        OpenRequest direct = with(plain.readable() ? with(request, Flag.READ) : request, Flag.DIRECT);
        direct.flags().removeAll(List.of(Flag.CREATE, Flag.EXCLUSIVE, Flag.TRUNCATE));
        return reopen(direct)
                .map(file -> new Descriptors(plain.buffered(), file, plain.readable(), refused))
                .onErrorResume(failure -> refuseDirect(
                        plain, "O_DIRECT was refused: " + Failures.of(failure).reason()));
    }

    private Mono<Descriptors> refuseDirect(Descriptors plain, String reason) {
        directHints().forEach(hint -> refused.put(hint.name(), reason));
        return Mono.just(plain);
    }

    private List<HintKey<Boolean>> directHints() {
        List<HintKey<Boolean>> wanted = new ArrayList<>();
        if (hints.get(HintTable.DIRECT_READ) && request.has(Flag.READ)) {
            wanted.add(HintTable.DIRECT_READ);
        }
        if (hints.get(HintTable.DIRECT_WRITE) && request.has(Flag.WRITE)) {
            wanted.add(HintTable.DIRECT_WRITE);
        }
        return wanted;
    }

    private Mono<DriverFile> reopen(OpenRequest again) {
        return Mono.fromCallable(() -> driver().backend().offer(again)).flatMap(DescriptorOpener::take);
    }

    private static Mono<DriverFile> take(Backend.Offer offer) {
        return Mono.fromCompletionStage(offer::open);
    }

    private static OpenRequest with(OpenRequest request, Flag flag) {
        Set<Flag> flags = EnumSet.copyOf(request.flags());
        flags.add(flag);
        return new OpenRequest(request.path(), flags, request.permissions(), request.volume(), request.eventLoop());
    }
}
