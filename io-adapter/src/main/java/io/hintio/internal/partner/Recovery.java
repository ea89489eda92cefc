package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Checks a primary before it is opened, and restores it from a partner if it is missing or damaged. */
final class Recovery {
    private static final Logger LOG = Logs.of(Recovery.class);

    private final Primary primary;
    private final List<Partner> partners;
    private final Storage storage;
    private final Primary.Status status;

    /** The copies that the partners have described. */
    private final List<Copy> copies = new ArrayList<>();

    /** Why each partner's copy could not be used. */
    private final List<HintIOException> obstacles = new ArrayList<>();

    private boolean metOutdatedCopy;

    private record Copy(Partner partner, CopyHeader header) {}

    private Recovery(Primary primary, List<Partner> partners, Primary.Status status) {
        this.primary = primary;
        this.partners = partners;
        this.storage = primary.storage();
        this.status = status;
    }

    /**
     * Checks the primary, and restores it if needed. If the file is missing and its copies are outdated, this fails,
     * unless {@code mayCreate} says that the open will create the file anew.
     */
    static Mono<Void> run(Primary primary, List<Partner> partners, boolean mayCreate) {
        return primary.examine().flatMap(status -> new Recovery(primary, partners, status).run(mayCreate));
    }

    /**
     * Whether the file is missing but can be restored. If a partner cannot be asked, the file counts as restorable if
     * it has a seal, since that shows that a copy was made.
     */
    static Mono<Boolean> isLostButRestorable(Primary primary, List<Partner> partners) {
        return primary.examine()
                .filter(status ->
                        status.version().isEmpty() && !status.retired() && !status.sealIs(CopyState.SUPERSEDED))
                .map(status -> new Recovery(primary, partners, status))
                .delayUntil(Recovery::describeCopies)
                .map(Recovery::mayHaveRestorableCopy)
                .defaultIfEmpty(false);
    }

    private boolean mayHaveRestorableCopy() {
        boolean unknown = partners.isEmpty() || !obstacles.isEmpty();
        return copies.stream().anyMatch(copy -> isRestorable(copy.header))
                || (unknown && status.seal().isPresent());
    }

    private Mono<Void> run(boolean mayCreate) {
        if (status.version().isEmpty()) {
            return status.retired() ? Mono.empty() : passOnMark().then(restoreMissing(mayCreate));
        }
        if (!status.version().get().regular()) {
            return Mono.empty();
        }
        if (!status.sealIs(CopyState.CURRENT)) {
            return warn("is not checked: it was not closed with hintio_partner_copy when last written")
                    .then(passOnMark());
        }
        return primary.holds(status.seal().orElseThrow().digest())
                .flatMap(intact -> intact ? checkCopies() : restoreDamaged());
    }

    /** If the seal is superseded, marks the copies so too, in case the writer could not reach the partners. */
    private Mono<Void> passOnMark() {
        return Flux.fromIterable(status.sealIs(CopyState.SUPERSEDED) ? partners : List.of())
                .concatMap(partner ->
                        partner.mark(primary.name(), CopyState.SUPERSEDED).onErrorComplete())
                .then();
    }

    private Mono<Void> checkCopies() {
        return Flux.fromIterable(partners)
                .concatMap(partner -> partner.describe(primary.name())
                        .filter(this::isRestorable)
                        .hasElement()
                        .filter(held -> !held)
                        .map(absent -> "partner " + partner.holder() + " has no copy of it")
                        .onErrorResume(failure -> Mono.just(Failures.of(failure).reason())))
                .concatMap(gap -> warn("is intact, but unprotected until it is next written: " + gap))
                .then();
    }

    private Mono<Void> restoreMissing(boolean mayCreate) {
        return restore().flatMap(restored -> {
            if (restored || obstacles.isEmpty() || (mayCreate && metOutdatedCopy)) {
                return Mono.empty();
            }
            return Mono.error(
                    metOutdatedCopy
                            ? new HintIOException(ErrorClass.NO_SUCH_FILE, "it is missing" + why(), Errno.ENOENT, null)
                            : obstacles.get(0).withReason("it is missing" + why()));
        });
    }

    private Mono<Void> restoreDamaged() {
        // If the status has changed, someone wrote the file during the check. The checksum then differs because of that
        // write, and the file is not damaged.
        return restore()
                .filter(restored -> !restored)
                .flatMap(failed -> primary.examine())
                .filter(status::equals)
                .flatMap(same -> Mono.error(new HintIOException(ErrorClass.IO, "it fails its checksum" + why())));
    }

    private String why() {
        List<String> reasons = obstacles.stream().map(HintIOException::reason).toList();
        return " and cannot be restored: " + (reasons.isEmpty() ? "no partner has a copy" : String.join("; ", reasons));
    }

    /**
     * Collects the headers of all copies before any is used, since one partner may know that another's copy is
     * outdated.
     */
    private Mono<Void> describeCopies() {
        return Flux.fromIterable(partners)
                .concatMap(partner -> noteObstacle(partner.describe(primary.name()))
                        .doOnNext(header -> copies.add(new Copy(partner, header))))
                .then();
    }

    /** Tries to restore the file from each copy in turn, the current ones first. Gives whether that succeeded. */
    private Mono<Boolean> restore() {
        return describeCopies().then(Mono.defer(() -> {
            Mono<Boolean> restored = Mono.empty();
            copies.sort(Comparator.comparing(copy -> stateOf(copy.header)));
            for (Copy copy : copies) {
                restored = restored.switchIfEmpty(noteObstacle(Mono.defer(
                        () -> isRestorable(copy.header) ? fetch(copy).thenReturn(true) : outdated(copy.partner))));
            }
            return restored.defaultIfEmpty(false);
        }));
    }

    private <T> Mono<T> noteObstacle(Mono<T> attempt) {
        return attempt.doOnError(failure -> obstacles.add(Failures.of(failure))).onErrorComplete();
    }

    /**
     * The latest state among all copies with this content. A writer may have reached only some of the partners, so its
     * mark on one copy counts for the others too.
     */
    private CopyState stateOf(CopyHeader copy) {
        return copies.stream()
                .map(Copy::header)
                .filter(other -> other.digest().equals(copy.digest()))
                .map(CopyHeader::state)
                .max(Comparator.naturalOrder())
                .orElse(copy.state());
    }

    private boolean isRestorable(CopyHeader copy) {
        if (status.sealIs(CopyState.CURRENT)) {
            return copy.state() != CopyState.SUPERSEDED
                    && status.seal().orElseThrow().digest().equals(copy.digest());
        }
        // The digest is not compared: the writer may have been killed after it published a copy and before it sealed.
        return stateOf(copy) != CopyState.SUPERSEDED && !status.sealIs(CopyState.SUPERSEDED);
    }

    private Mono<Boolean> outdated(Partner partner) {
        metOutdatedCopy = true;
        return Mono.error(new HintIOException(
                ErrorClass.IO, "the copy " + partner.locate(primary.name()) + " was superseded by a later write"));
    }

    private Mono<Void> fetch(Copy copy) {
        // The device's directory may have been lost with its drive. The copy proves that it was a device, so it is safe
        // to create it again.
        return SavedAccess.of(copy.header)
                .restoreDevice(primary)
                .then(primary.reserved().newWorkFile("restore"))
                .flatMap(work -> Cleanup.always(
                        storage.withSyncedFile(work, Mode.READ_WRITE, file -> download(copy, file))
                                .then(primary.install(work, copy.header, status))
                                .flatMap(kept -> warnRestored(copy, kept)),
                        storage.discard(work)));
    }

    private Mono<Digest> download(Copy copy, StoredFile work) {
        Digest expected = copy.header.digest();
        AtomicLong next = new AtomicLong();
        int skipped = CopyHeader.accessLength(copy.header.access());
        return Mono.defer(() -> {
                    long offset = next.getAndAdd(Digest.CHUNK_BYTES);
                    return copy.partner
                            .read(primary.name(), skipped + offset)
                            .flatMap(chunk -> work.write(offset, chunk));
                })
                .repeat(() -> next.get() < expected.length())
                .then(work.digest(0))
                .filter(expected::equals)
                .switchIfEmpty(Mono.error(() -> new HintIOException(
                        ErrorClass.IO, "the copy " + copy.partner.locate(primary.name()) + " fails its checksum")));
    }

    private Mono<Void> warnRestored(Copy copy, Path kept) {
        String restored = " and was restored from " + copy.partner.holder();
        return status.version().isPresent()
                ? warn("failed its checksum" + restored + "; the damaged file is kept as " + kept)
                : warn("was missing" + restored + doubtAbout(copy.header));
    }

    /** The caveat for the warning about a restore. Only an unbroken seal proves that the copy has the last content. */
    private String doubtAbout(CopyHeader copy) {
        if (status.sealIs(CopyState.CURRENT)) {
            return "";
        }
        if (stateOf(copy) == CopyState.OPEN || status.sealIs(CopyState.OPEN)) {
            return ", as of its last sync or close; anything written after that is lost";
        }
        return "; its seal is lost too, so a later write or delete that did not reach the partner cannot be ruled out";
    }

    private Mono<Void> warn(String what) {
        return storage.warn(LOG, primary.path() + " " + what);
    }
}
