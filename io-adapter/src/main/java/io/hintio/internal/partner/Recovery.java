package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;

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

    private Recovery(Primary primary, List<Partner> partners) {
        this.primary = primary;
        this.partners = partners;
        this.storage = primary.storage();
        this.status = primary.examine();
    }

    /**
     * Checks the primary, and restores it if needed. If the file is missing and its copies are outdated, this fails,
     * unless {@code mayCreate} says that the open will create the file anew.
     */
    static void run(Primary primary, List<Partner> partners, boolean mayCreate) {
        new Recovery(primary, partners).run(mayCreate);
    }

    /**
     * Whether the file is missing but can be restored. If a partner cannot be asked, the file counts as restorable if
     * it has a seal, since that shows that a copy was made.
     */
    static boolean isLostButRestorable(Primary primary, List<Partner> partners) {
        return new Recovery(primary, partners).isLostButRestorable();
    }

    /** Who could use the file, if it is missing and a partner has a copy of it. */
    static Optional<SavedAccess> accessOfLost(Primary primary, List<Partner> partners) {
        Recovery recovery = new Recovery(primary, partners);
        if (recovery.isLost()) {
            recovery.describeCopies();
        }
        return recovery.copies.stream().findFirst().map(copy -> SavedAccess.of(copy.header));
    }

    private boolean isLost() {
        return status.version().isEmpty() && !status.retired();
    }

    private boolean isLostButRestorable() {
        if (!isLost() || status.sealIs(CopyState.SUPERSEDED)) {
            return false;
        }
        describeCopies();
        boolean unknown = partners.isEmpty() || !obstacles.isEmpty();
        return copies.stream().anyMatch(copy -> isRestorable(copy.header))
                || (unknown && status.seal().isPresent());
    }

    private void run(boolean mayCreate) {
        if (status.version().isEmpty()) {
            if (!status.retired()) {
                passOnMark();
                restoreMissing(mayCreate);
            }
        } else if (status.version().get().regular()) {
            checkContent();
        }
    }

    private void checkContent() {
        if (!status.sealIs(CopyState.CURRENT)) {
            warn("is not checked: it was not closed with hintio_partner_copy when last written");
            passOnMark();
        } else if (primary.holds(status.seal().orElseThrow().digest())) {
            partners.forEach(this::checkCopy);
        } else {
            restoreDamaged();
        }
    }

    /** If the seal is superseded, marks the copies so too, in case the writer could not reach the partners. */
    private void passOnMark() {
        if (status.sealIs(CopyState.SUPERSEDED)) {
            for (Partner partner : partners) {
                try {
                    partner.mark(primary.name(), CopyState.SUPERSEDED);
                } catch (HintIOException failure) {
                    LOG.debug("a copy of {} stays unmarked for now", primary.path(), failure);
                }
            }
        }
    }

    private void checkCopy(Partner partner) {
        String gap = "partner " + partner.holder() + " has no copy of it";
        try {
            if (partner.describe(primary.name()).filter(this::isRestorable).isPresent()) {
                return;
            }
        } catch (HintIOException failure) {
            gap = failure.reason();
        }
        warn("is intact, but unprotected until it is next written: " + gap);
    }

    private void restoreMissing(boolean mayCreate) {
        if (restore() || obstacles.isEmpty() || (mayCreate && metOutdatedCopy)) {
            return;
        }
        throw metOutdatedCopy
                ? new HintIOException(ErrorClass.NO_SUCH_FILE, "it is missing" + why(), Errno.ENOENT, null)
                : obstacles.get(0).withReason("it is missing" + why());
    }

    private void restoreDamaged() {
        // If the status has changed, someone wrote the file during the check. The checksum then differs because of that
        // write, and the file is not damaged.
        if (!restore() && primary.examine().equals(status)) {
            throw new HintIOException(ErrorClass.IO, "it fails its checksum" + why());
        }
    }

    private String why() {
        List<String> reasons = obstacles.stream().map(HintIOException::reason).toList();
        return " and cannot be restored: " + (reasons.isEmpty() ? "no partner has a copy" : String.join("; ", reasons));
    }

    /**
     * Collects the headers of all copies before any is used, since one partner may know that another's copy is
     * outdated.
     */
    private void describeCopies() {
        for (Partner partner : partners) {
            try {
                partner.describe(primary.name()).ifPresent(header -> copies.add(new Copy(partner, header)));
            } catch (HintIOException failure) {
                obstacles.add(failure);
            }
        }
    }

    /** Tries to restore the file from each copy in turn, the current ones first. Gives whether that succeeded. */
    private boolean restore() {
        describeCopies();
        List<Copy> currentFirst = copies.stream()
                .sorted(Comparator.comparing(copy -> stateOf(copy.header)))
                .toList();
        for (Copy copy : currentFirst) {
            try {
                requireRestorable(copy);
                fetch(copy);
                return true;
            } catch (RuntimeException failure) {
                obstacles.add(Failures.of(failure));
            }
        }
        return false;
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

    private void requireRestorable(Copy copy) {
        if (!isRestorable(copy.header)) {
            metOutdatedCopy = true;
            throw faultOf(copy, "was superseded by a later write");
        }
    }

    private HintIOException faultOf(Copy copy, String what) {
        return new HintIOException(ErrorClass.IO, "the copy " + copy.partner.locate(primary.name()) + " " + what);
    }

    private void fetch(Copy copy) {
        // The device's directory may have been lost with its drive. The copy proves that it was a device, so it is safe
        // to create it again.
        SavedAccess.of(copy.header).restoreDevice(primary);
        primary.reserved().sweepWorkFiles();
        Path work = primary.reserved().newWorkFile("restore");
        try {
            download(copy, work);
            primary.install(work, copy.header, status).ifPresent(kept -> warnRestored(copy, kept));
        } finally {
            storage.discard(work);
        }
    }

    private void download(Copy copy, Path work) {
        Digest expected = copy.header.digest();
        int skipped = CopyHeader.accessLength(copy.header.access());
        try (StoredFile file = storage.open(work, Mode.READ_WRITE)) {
            long offset = 0;
            do {
                file.writeData(offset, copy.partner.read(primary.name(), skipped + offset));
                offset += Digest.CHUNK_BYTES;
            } while (offset < expected.length());
            if (!file.holds(0, expected)) {
                throw faultOf(copy, "fails its checksum");
            }
            file.syncAndClose();
        }
    }

    private void warnRestored(Copy copy, Path kept) {
        String restored = " and was restored from " + copy.partner.holder();
        warn(
                status.version().isPresent()
                        ? "failed its checksum" + restored + "; the damaged file is kept as " + kept
                        : "was missing" + restored + doubtAbout(copy.header));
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

    private void warn(String what) {
        LOG.warn("{}", Printable.of(primary.path() + " " + what));
    }
}
