package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Checks a primary before it is opened, and restores it from a partner if it is missing or damaged. */
final class Recovery {
    private static final Logger LOG = Logs.of(Recovery.class);

    private final Primary primary;
    private final List<Partner> partners;
    private final BlockingPool pool;
    private final Primary.Finding finding;

    /** Why each partner's copy could not be used. */
    private final List<HintIOException> obstacles = new ArrayList<>();

    private boolean metOutdatedCopy;

    private Recovery(Primary primary, List<Partner> partners, BlockingPool pool, Primary.Finding finding) {
        this.primary = primary;
        this.partners = partners;
        this.pool = pool;
        this.finding = finding;
    }

    /** With {@code mayCreate}, a missing file whose copies are outdated is left for the open to create. */
    static Mono<Void> run(Primary primary, List<Partner> partners, BlockingPool pool, boolean mayCreate) {
        return pool.call(primary::examine)
                .flatMap(finding -> new Recovery(primary, partners, pool, finding).run(mayCreate));
    }

    private Mono<Void> run(boolean mayCreate) {
        if (finding.stamp().isEmpty()) {
            return finding.retired() ? Mono.empty() : restoreMissing(mayCreate);
        }
        if (!finding.stamp().get().regular()) {
            return Mono.empty();
        }
        if (!finding.sealIs(CopyState.CURRENT)) {
            return pool.run(() -> warn("is not checked: it was not closed with hintio_partner_copy when last written"))
                    .then(passOnMark());
        }
        Digest due = finding.seal().orElseThrow().digest();
        return pool.call(() -> primary.holds(due)).flatMap(intact -> intact ? checkCopies() : restoreDamaged());
    }

    /** The writer may not have reached the partners. One that is lost holds nothing that could mislead. */
    private Mono<Void> passOnMark() {
        return Flux.fromIterable(finding.sealIs(CopyState.SUPERSEDED) ? partners : List.of())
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
                .concatMap(gap -> pool.run(() -> warn("is intact, but unprotected until it is next written: " + gap)))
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
        // A writer that came during the check has broken the seal, and then the mismatch means nothing.
        return restore()
                .filter(restored -> !restored)
                .flatMap(failed -> pool.call(primary::examine))
                .filter(finding::equals)
                .flatMap(same -> Mono.error(new HintIOException(ErrorClass.IO, "it fails its checksum" + why())));
    }

    private String why() {
        List<String> reasons = obstacles.stream().map(HintIOException::reason).toList();
        return " and cannot be restored: " + (reasons.isEmpty() ? "no partner has a copy" : String.join("; ", reasons));
    }

    /** Tries the partners in turn, and tells whether one served. */
    private Mono<Boolean> restore() {
        return restoreFrom(0).defaultIfEmpty(false);
    }

    private Mono<Boolean> restoreFrom(int index) {
        if (index == partners.size()) {
            return Mono.empty();
        }
        Partner partner = partners.get(index);
        return partner.describe(primary.name())
                .flatMap(copy -> isRestorable(copy) ? fetch(partner, copy).thenReturn(true) : outdated(partner))
                .doOnError(failure -> obstacles.add(Failures.of(failure)))
                .onErrorComplete()
                .switchIfEmpty(Mono.defer(() -> restoreFrom(index + 1)));
    }

    private boolean isRestorable(CopyHeader copy) {
        if (copy.state() == CopyState.SUPERSEDED || finding.sealIs(CopyState.SUPERSEDED)) {
            return false;
        }
        // Under an open seal the writer may have been killed between publishing this copy and sealing it.
        return !finding.sealIs(CopyState.CURRENT)
                || finding.seal().orElseThrow().digest().equals(copy.digest());
    }

    private Mono<Boolean> outdated(Partner partner) {
        metOutdatedCopy = true;
        return Mono.error(new HintIOException(
                ErrorClass.IO, "the copy " + partner.locate(primary.name()) + " was superseded by a later write"));
    }

    private Mono<Void> fetch(Partner partner, CopyHeader copy) {
        return pool.call(() -> {
                    // The copy shows that this directory was a device, and wiping a drive may have taken it too.
                    Disk.makeDirectories(primary.shelf().device());
                    return primary.shelf().newWorkFile("restore");
                })
                .flatMap(work -> Cleanup.always(
                        download(partner, copy, work).then(pool.run(() -> install(partner, copy, work))),
                        pool.run(() -> ReservedDirectory.discard(work))));
    }

    private Mono<Void> download(Partner partner, CopyHeader copy, Path work) {
        AtomicLong next = new AtomicLong();
        return Mono.defer(() -> {
                    long offset = next.getAndAdd(Digest.CHUNK_BYTES);
                    return partner.read(primary.name(), offset)
                            .flatMap(chunk -> pool.run(() -> Disk.write(work, offset, chunk)));
                })
                .repeat(() -> next.get() < copy.digest().length())
                .then();
    }

    private void install(Partner partner, CopyHeader copy, Path work) throws IOException {
        try (FileChannel restored = FileChannel.open(work)) {
            if (!Digest.of(restored, 0).equals(copy.digest())) {
                throw new HintIOException(
                        ErrorClass.IO, "the copy " + partner.locate(primary.name()) + " fails its checksum");
            }
        }
        Optional<Path> kept = primary.install(work, copy, finding);
        if (kept.isEmpty()) {
            return;
        }
        String restored = " and was restored from " + partner.holder();
        if (finding.stamp().isPresent()) {
            warn("failed its checksum" + restored + "; the damaged file is kept as " + kept.get());
        } else if (copy.state() == CopyState.OPEN || finding.sealIs(CopyState.OPEN)) {
            warn("was missing" + restored + ", as of its last sync or close; anything written after that is lost");
        } else {
            warn("was missing" + restored);
        }
    }

    private void warn(String what) {
        LOG.warn("{}", Printable.of(primary.path() + " " + what));
    }
}
