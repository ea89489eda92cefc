package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.devices.DeviceSettings;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Keeps the seal and the copies of a {@code local:} file in step with it during one open. That is needed even without
 * {@code hintio_partner_copy}, called "the hint" here, because an earlier open may have made copies.
 */
final class Protection {
    private static final Logger LOG = Logs.of(Protection.class);

    private final Primary primary;
    private final List<Partner> partners;
    private final Set<Mode> modes;
    private final boolean hinted;
    private final Storage storage;
    private final AtomicReference<@Nullable Path> writerFile = new AtomicReference<>();
    private volatile boolean replacementAdmitted;

    /** If {@code hinted} is true, this throws unless the device has partners and all of them can be reached. */
    Protection(Primary primary, List<Partner> partners, Set<Mode> modes, boolean hinted) {
        this.primary = primary;
        this.partners = partners;
        this.modes = modes;
        this.hinted = hinted;
        this.storage = primary.storage();
        if (hinted && partners.isEmpty()) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "hintio_partner_copy needs a partner, and " + DeviceSettings.REMOTE_DEVICES
                            + " pairs this host's device " + primary.reserved().device() + " with none");
        }
        if (hinted) {
            partners.forEach(Partner::requireReachable);
        }
    }

    /**
     * Finishes earlier deletes on the device. With the hint, it then restores a missing or damaged file, unless this
     * open would not use the old content.
     */
    Mono<Void> recover() {
        boolean startsAfresh = has(Mode.TRUNCATE) || has(Mode.REPLACE) || createsExclusively();
        return retirement()
                .catchUp()
                .then(hinted && !startsAfresh ? Recovery.run(primary, partners, has(Mode.CREATE)) : Mono.empty());
    }

    /**
     * The last step before the open. For a writer, it creates the file's directories. If the writer changes the file in
     * place, it also breaks the seal and marks the copies. In mode {@code REPLACE} that waits until the close, since
     * the old file does not change before then.
     */
    Mono<Void> admit() {
        Mono<Void> device = primary.reserved().requireDevice();
        if (has(Mode.READ)) {
            return device;
        }
        return device.then(requireOpenCanSucceed())
                .then(storage.createDirectories(Storage.parent(primary.path())))
                .then(has(Mode.REPLACE) ? checkPartners() : admitInPlace());
    }

    /** Runs just before a replacement's rename. The copies stay restorable, in case the rename never happens. */
    Mono<Void> beforeRename() {
        if (!has(Mode.REPLACE)) {
            return Mono.empty();
        }
        Mono<Path> admitted = primary.admitReplacement().doOnSubscribe(begun -> replacementAdmitted = true);
        return ifAnyCopyMayExist(admitted.doOnNext(writerFile::set))
                .then(markCopies(CopyState.OPEN))
                .then();
    }

    /**
     * Undoes {@link #beforeRename} as far as it can. If this fails too, the old file's seal still counts as unbroken,
     * because of the note that {@link Primary} describes.
     */
    Mono<Void> afterFailedClose() {
        return Mono.defer(() -> replacementAdmitted
                ? release().then(primary.withdrawReplacement()).onErrorComplete()
                : Mono.empty());
    }

    /**
     * Runs after a close that took effect. A writer without the hint has made no new copies, so this marks the old ones
     * as superseded.
     */
    Mono<Void> afterClose() {
        return !hinted && has(Mode.REPLACE) ? primary.supersede().then(supersedeCopies()) : supersedeAgain();
    }

    /**
     * Marks the copies as superseded once more, after a write in place without the hint. The open has already done so,
     * but another handle may have made a new copy since.
     */
    Mono<Void> supersedeAgain() {
        if (hinted || has(Mode.READ) || has(Mode.REPLACE)) {
            return Mono.empty();
        }
        return primary.supersede().filter(broken -> broken).flatMap(broken -> supersedeCopies());
    }

    /** Removes the work file that shows that this open is writing. Until then, every new seal is written as broken. */
    Mono<Void> release() {
        return Mono.defer(() -> Mono.justOrEmpty(writerFile.getAndSet(null))).flatMap(storage::discard);
    }

    boolean makesCopies() {
        return hinted && !has(Mode.READ);
    }

    Backup newBackup() {
        return new Backup(primary, partners);
    }

    Retirement retirement() {
        return new Retirement(primary, partners);
    }

    boolean has(Mode mode) {
        return modes.contains(mode);
    }

    /**
     * Fails now if the open is bound to fail. Otherwise the seal and the copies would be marked as outdated for a write
     * that never happens.
     */
    private Mono<Void> requireOpenCanSucceed() {
        return storage.exists(primary.path()).flatMap(exists -> {
            if (!createsExclusively()) {
                boolean possible = exists || has(Mode.CREATE) || has(Mode.REPLACE);
                return possible ? Mono.empty() : Mono.error(new HintIOException(Errno.ENOENT));
            }
            if (exists) {
                return Mono.error(new HintIOException(Errno.EEXIST));
            }
            return Recovery.isLostButRestorable(primary, partners)
                    .filter(restorable -> restorable)
                    .flatMap(restorable -> Mono.error(new HintIOException(Errno.EEXIST)
                            .withReason("the file is lost, but has a partner copy; open it with hintio_partner_copy to"
                                    + " restore it, or delete it")));
        });
    }

    /**
     * Checks that every partner answers. A lost partner then fails the open, instead of failing the close after all the
     * data has been written.
     */
    private Mono<Void> checkPartners() {
        // No state comes before CURRENT, so this mark changes nothing.
        return hinted ? markCopies(CopyState.CURRENT).then() : Mono.empty();
    }

    private Mono<Void> admitInPlace() {
        CopyState state = hinted ? CopyState.OPEN : CopyState.SUPERSEDED;
        return ifAnyCopyMayExist(primary.admitWriter(state).doOnNext(writerFile::set))
                .then(hinted ? markCopies(state).then() : supersedeCopies());
    }

    /**
     * Runs the step unless the device has no partner and no reserved directory. The step would create that directory,
     * which a device that never had a partner does not need.
     */
    private Mono<Path> ifAnyCopyMayExist(Mono<Path> step) {
        return partners.isEmpty()
                ? primary.reserved().exists().filter(used -> used).flatMap(used -> step)
                : step;
    }

    private Mono<Void> supersedeCopies() {
        return markCopies(CopyState.SUPERSEDED)
                .filter(allMarked -> !allMarked)
                .flatMap(someUnmarked -> primary.recordSuperseded()
                        // A full device must not stop the writer, who may be about to make room.
                        .onErrorResume(failure ->
                                warnUnmarked(CopyState.SUPERSEDED, failure).then()));
    }

    /**
     * Marks every partner's copy, and gives whether all were marked. Without the hint, a partner that fails does not
     * stop the writer.
     */
    private Mono<Boolean> markCopies(CopyState state) {
        return Flux.fromIterable(partners)
                .filter(Partner::reachable)
                .concatMap(partner -> partner.mark(primary.name(), state)
                        .thenReturn(partner)
                        .onErrorResume(failure -> !hinted, failure -> warnUnmarked(state, failure)))
                .count()
                .map(marked -> marked == partners.size());
    }

    private Mono<Partner> warnUnmarked(CopyState state, Throwable failure) {
        String reason = Failures.of(failure).reason();
        return state != CopyState.SUPERSEDED
                ? Mono.empty()
                : storage.warn(
                                LOG,
                                "an old copy of " + primary.path() + " could not be marked as superseded: " + reason)
                        .then(Mono.empty());
    }

    private boolean createsExclusively() {
        return (has(Mode.CREATE) || has(Mode.REPLACE)) && has(Mode.EXCLUSIVE);
    }
}
