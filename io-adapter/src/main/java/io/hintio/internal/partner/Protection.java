package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.devices.DeviceSettings;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What one open of a {@code local:} file owes to the file's copies, whether or not it makes any itself. */
final class Protection {
    private static final Logger LOG = Logs.of(Protection.class);

    private final Primary primary;
    private final List<Partner> partners;
    private final Set<Mode> modes;
    private final boolean hinted;
    private final BlockingPool pool;
    private volatile @Nullable Path writerMark;

    /** With {@code hinted}, throws unless there are partners and all can be reached. */
    Protection(Primary primary, List<Partner> partners, Set<Mode> modes, boolean hinted, BlockingPool pool) {
        this.primary = primary;
        this.partners = partners;
        this.modes = modes;
        this.hinted = hinted;
        this.pool = pool;
        if (hinted && partners.isEmpty()) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "hintio_partner_copy needs a partner, and " + DeviceSettings.REMOTE_DEVICES
                            + " pairs this host's device " + primary.shelf().device() + " with none");
        }
        if (hinted) {
            partners.forEach(Partner::requireReachable);
        }
    }

    /** Brings the file back if it is lost and this open would see its old content. */
    Mono<Void> recover() {
        boolean startsAfresh = has(Mode.TRUNCATE) || has(Mode.REPLACE) || createsExclusively();
        return retirement()
                .catchUp()
                .then(hinted && !startsAfresh ? Recovery.run(primary, partners, pool, has(Mode.CREATE)) : Mono.empty());
    }

    /** The last step before the open. For a writer, it makes the file's directories and marks the old copies. */
    Mono<Void> admit() {
        return pool.call(this::admitOnDevice).filter(writes -> writes).flatMap(writes -> markCopies());
    }

    /** Runs after a writer's sync or close, for the case that another handle has made a copy meanwhile. */
    Mono<Void> supersedeAgain() {
        if (hinted || has(Mode.READ)) {
            return Mono.empty();
        }
        return pool.call(primary::supersede).filter(broken -> broken).flatMap(broken -> markCopies());
    }

    /** Lets the file be sealed again. */
    Mono<Void> release() {
        return Mono.fromSupplier(() -> writerMark).flatMap(mark -> pool.run(() -> ReservedDirectory.discard(mark)));
    }

    boolean makesCopies() {
        return hinted && !has(Mode.READ);
    }

    Backup newBackup() {
        return new Backup(primary, partners, pool);
    }

    Retirement retirement() {
        return new Retirement(primary, partners, pool);
    }

    boolean has(Mode mode) {
        return modes.contains(mode);
    }

    private boolean admitOnDevice() throws IOException {
        primary.shelf().requireDevice();
        if (has(Mode.READ)) {
            return false;
        }
        // An open that is bound to fail must not cost the file its copy.
        boolean exists = Files.exists(primary.path());
        if (!exists && !has(Mode.CREATE) && !has(Mode.REPLACE)) {
            throw new HintIOException(Errno.ENOENT);
        }
        if (exists && createsExclusively()) {
            throw new HintIOException(Errno.EEXIST);
        }
        Disk.makeDirectories(Disk.parent(primary.path()));
        if (!partners.isEmpty() || primary.shelf().exists()) {
            writerMark = primary.admitWriter(markedState());
        }
        return true;
    }

    private Mono<Void> markCopies() {
        return Flux.fromIterable(partners)
                .filter(Partner::reachable)
                .concatMap(partner -> partner.mark(primary.name(), markedState())
                        // The broken seal protects the file, so a lost partner need not stop a plain writer.
                        .onErrorResume(failure -> !hinted, failure -> pool.run(() -> warnUnmarked(failure))))
                .then();
    }

    private void warnUnmarked(Throwable failure) {
        LOG.warn(
                "{}",
                Printable.of("an old copy of " + primary.path() + " could not be marked as superseded: "
                        + Failures.of(failure).reason()));
    }

    private CopyState markedState() {
        return hinted ? CopyState.OPEN : CopyState.SUPERSEDED;
    }

    private boolean createsExclusively() {
        return (has(Mode.CREATE) || has(Mode.REPLACE)) && has(Mode.EXCLUSIVE);
    }
}
