package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.devices.DeviceSettings;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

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
    private volatile boolean renamePending;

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
    void recover() {
        retirement().catchUp();
        boolean startsAfresh = has(Mode.REPLACE)
                || createsExclusively()
                || (has(Mode.TRUNCATE) && (has(Mode.CREATE) || storage.exists(primary.path())));
        if (hinted && !startsAfresh) {
            Recovery.run(primary, partners, has(Mode.CREATE));
        }
    }

    /**
     * The last step before the open. For a writer, it creates the file's directories. If the writer changes the file in
     * place, it also breaks the seal and marks the copies. In mode {@code REPLACE} that waits until the close, since
     * the old file does not change before then.
     *
     * @return who could use the lost file, if the open is to make a new one in its place
     */
    Optional<SavedAccess> admit() {
        primary.reserved().requireDevice();
        if (has(Mode.READ)) {
            return Optional.empty();
        }
        FileInfo found = storage.lstat(primary.path()).orElse(null);
        requireOpenCanSucceed(found != null);
        Optional<SavedAccess> ofLost = found == null && hinted && !has(Mode.FRESH)
                ? Recovery.accessOfLost(primary, partners)
                : Optional.empty();
        ofLost.ifPresent(saved -> saved.restoreDirectories(primary));
        storage.createDirectories(Storage.parent(primary.path()));
        if (has(Mode.REPLACE)) {
            checkPartners();
        } else {
            admitInPlace(found);
        }
        return ofLost;
    }

    /** Runs just before a replacement's rename. The copies stay restorable, in case the rename never happens. */
    void beforeRename() {
        if (has(Mode.REPLACE)) {
            if (anyCopyMayExist()) {
                renamePending = true;
                writerFile.set(primary.admitReplacement());
            }
            markCopies(CopyState.OPEN);
        }
    }

    /**
     * Ends the writing, and undoes {@link #beforeRename} as far as it can. If that fails too, the old file's seal still
     * counts as unbroken, because of the note that {@link Primary} describes.
     */
    void afterFailedClose() {
        release();
        if (renamePending) {
            try {
                primary.withdrawReplacement();
            } catch (HintIOException failure) {
                LOG.debug("the seal of {} stays broken", primary.path(), failure);
            }
        }
    }

    /**
     * Runs after a close that took effect. A writer without the hint has made no new copies, so this marks the old ones
     * as superseded.
     */
    void afterClose() {
        renamePending = false;
        if (!hinted && has(Mode.REPLACE)) {
            primary.supersede();
            supersedeCopies();
        }
    }

    /**
     * Marks the copies as superseded once more, after a write in place without the hint. The open has already done so,
     * but another handle may have made a new copy since.
     */
    void supersedeAgain() {
        if (!hinted && writesInPlace() && primary.supersede()) {
            supersedeCopies();
        }
    }

    /** Removes the work file that shows that this open is writing. Until then, every new seal is written as broken. */
    void release() {
        Path file = writerFile.getAndSet(null);
        if (file != null) {
            storage.discard(file);
        }
    }

    boolean writesInPlace() {
        return !has(Mode.READ) && !has(Mode.REPLACE);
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
    private void requireOpenCanSucceed(boolean exists) {
        if (!exists && !has(Mode.CREATE) && !has(Mode.REPLACE)) {
            throw new HintIOException(Errno.ENOENT);
        }
        if (createsExclusively() && exists) {
            throw new HintIOException(Errno.EEXIST);
        }
        if (createsExclusively() && Recovery.isLostButRestorable(primary, partners)) {
            throw new HintIOException(Errno.EEXIST)
                    .withReason("the file is lost, but has a partner copy; open it with hintio_partner_copy to"
                            + " restore it, or delete it");
        }
    }

    /** Tries an open that changes nothing, for the same reason. Only a pipe or a device would notice one. */
    private void requireWritable(@Nullable FileInfo found) {
        if (found == null) {
            storage.checkWritable(Storage.parent(primary.path()));
        } else if (found.kind() != FileInfo.Kind.OTHER) {
            storage.open(primary.path(), has(Mode.READ_WRITE) ? Mode.READ_WRITE : Mode.WRITE)
                    .close();
        }
    }

    /**
     * Checks that every partner answers. A lost partner then fails the open, instead of failing the close after all the
     * data has been written.
     */
    private void checkPartners() {
        if (hinted) {
            // No state comes before CURRENT, so this mark changes nothing.
            markCopies(CopyState.CURRENT);
        }
    }

    private void admitInPlace(@Nullable FileInfo found) {
        if (anyCopyMayExist()) {
            requireWritable(found);
            writerFile.set(primary.admitWriter(hinted ? CopyState.OPEN : CopyState.SUPERSEDED));
        }
        if (hinted) {
            markCopies(CopyState.OPEN);
        } else {
            supersedeCopies();
        }
    }

    /**
     * False if the device has no partner and no reserved directory. Admitting a writer would create that directory,
     * which a device that never had a partner does not need.
     */
    private boolean anyCopyMayExist() {
        return !partners.isEmpty() || primary.reserved().exists();
    }

    private void supersedeCopies() {
        if (!markCopies(CopyState.SUPERSEDED)) {
            try {
                primary.recordSuperseded();
            } catch (HintIOException failure) {
                // A full device must not stop the writer, who may be about to make room.
                warnUnmarked(failure);
            }
        }
    }

    /**
     * Marks every partner's copy, and gives whether all were marked. Without the hint, a partner that fails does not
     * stop the writer.
     */
    private boolean markCopies(CopyState state) {
        int marked = 0;
        for (Partner partner : partners) {
            try {
                if (partner.reachable()) {
                    partner.mark(primary.name(), state);
                    marked++;
                }
            } catch (HintIOException failure) {
                if (hinted) {
                    throw failure;
                }
                if (state == CopyState.SUPERSEDED) {
                    warnUnmarked(failure);
                }
            }
        }
        return marked == partners.size();
    }

    private void warnUnmarked(HintIOException failure) {
        String text = "an old copy of " + primary.path() + " could not be marked as superseded: " + failure.reason();
        LOG.warn("{}", Printable.of(text));
    }

    private boolean createsExclusively() {
        return (has(Mode.CREATE) || has(Mode.REPLACE)) && has(Mode.EXCLUSIVE);
    }
}
