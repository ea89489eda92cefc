package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Errno;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;

/**
 * A user's file on its own device, with its seal. The file counts as damaged only if its seal is unbroken and the
 * checksum differs. Every writer breaks the seal before it changes the file, so a copy is never restored over newer
 * data, even if that writer could not reach the partner.
 *
 * <p>A replacement breaks the seal just before its rename. If it fails or is killed between the two, the old file is
 * unchanged but its seal is broken. So the replacement first leaves a <i>note</i>: an empty work file whose name
 * contains the old file's inode number. As long as the file still has that inode, the seal counts as unbroken. Every
 * other change to the seal removes the note.
 */
record Primary(ReservedDirectory reserved, Path path, String name) {
    private static final Logger LOG = Logs.of(Primary.class);
    private static final String NOTE = ".unchanged-";

    /** Leaves room for the suffix of a damaged file within the usual limit of 255 bytes. */
    private static final int MAX_STEM_BYTES = 240;

    /** The file, its seal and its tombstone at one moment. */
    record Status(Optional<FileVersion> version, Optional<CopyHeader> seal, boolean retired) {
        boolean sealIs(CopyState state) {
            return seal.filter(header -> header.state() == state).isPresent();
        }
    }

    /** Whether a work file is a note. Unlike the other work files, a note is kept after its process has died. */
    static boolean isUnchangedNote(String workFileName) {
        return workFileName.matches(".*\\" + NOTE + "-?[0-9]+\\.pid[0-9.]+");
    }

    Storage storage() {
        return reserved.storage();
    }

    Status examine() {
        Optional<FileVersion> version = version();
        Optional<CopyHeader> seal = readSeal().map(found -> applyNote(found, version));
        return new Status(version, seal, storage().exists(reserved.tombstone(name)));
    }

    private CopyHeader applyNote(CopyHeader seal, Optional<FileVersion> version) {
        boolean noted = seal.state() == CopyState.OPEN
                && version.isPresent()
                && !startingWith(reserved.workFiles(), notePrefix(version.get()) + ".")
                        .isEmpty();
        return noted ? seal.with(CopyState.CURRENT, "") : seal;
    }

    /**
     * Whether the file's content matches the digest. A file whose read fails with {@code EIO} does not match. Nor does one
     * that has gone, as it has for a moment while another caller restores it.
     */
    boolean holds(Digest digest) {
        try (StoredFile file = storage().open(path, Mode.READ)) {
            return file.sizeAtOpen() == digest.length() && file.holds(0, digest);
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.EIO, Errno.ENOENT)) {
                return false;
            }
            throw failure;
        }
    }

    /**
     * Breaks the seal, and gives a new work file that shows that the file has a writer. While that work file exists,
     * any new seal is written as broken.
     */
    Path admitWriter(CopyState state) {
        return reserved.locked(() -> {
            breakSeal(state);
            return reserved.newWorkFile(writerPrefix());
        });
    }

    /** As {@link #admitWriter}, for a replacement that is about to be renamed over the file. */
    Path admitReplacement() {
        return reserved.locked(() -> {
            Status status = examine();
            if (status.sealIs(CopyState.CURRENT) && status.version().isPresent()) {
                reserved.newWorkFile(notePrefix(status.version().get()));
            } else {
                // An older note may name an inode number that the storage has since reused for this replacement.
                removeNotes();
            }
            reserved.seal(name).mark(CopyState.OPEN);
            return reserved.newWorkFile(writerPrefix());
        });
    }

    /**
     * Makes the seal unbroken again after a replacement has failed, provided that the old file is still in place and
     * has no other writer.
     */
    void withdrawReplacement() {
        reserved.changeLocked(() -> {
            if (examine().sealIs(CopyState.CURRENT) && !hasWriter(reserved.sweepWorkFiles())) {
                reserved.seal(name).unmark();
                removeNotes();
            }
        });
    }

    /** Marks the seal as superseded. Gives true if there was a seal that was not marked so yet. */
    boolean supersede() {
        return readSeal().filter(seal -> seal.state() != CopyState.SUPERSEDED).isPresent()
                && reserved.locked(() -> breakSeal(CopyState.SUPERSEDED));
    }

    /**
     * Writes a superseded seal if the file has no seal. It is used when a partner's copy could not be marked, so that
     * this device remembers that the copy is outdated.
     */
    void recordSuperseded() {
        Path seal = reserved.seal(name).path();
        reserved.changeLocked(() -> {
            if (!storage().exists(seal)) {
                store(withoutCopy(0666), seal);
            }
        });
    }

    /**
     * Writes the seal for a new copy. The seal is written as broken if the file has changed since it was copied, or
     * still has a writer.
     */
    void seal(CopyHeader copy, FileVersion copied) {
        reserved.changeLocked(() -> {
            writeSeal(copy, version().equals(Optional.of(copied)));
            storage().delete(reserved.tombstone(name));
        });
    }

    /**
     * Puts a restored file in place. It gives nothing, and does nothing, if someone else has restored or written the
     * file since {@code before} was taken.
     *
     * @return the name under which the damaged file was kept, or the file's own if it was missing
     */
    Optional<Path> install(Path restored, CopyHeader copy, Status before) {
        SavedAccess saved = SavedAccess.of(copy);
        // A damaged file still tells who may use it, which may have changed since the copy was made.
        FileAttributes access =
                Storage.unlessMissing(() -> storage().attributes(path)).orElse(saved.file());
        SavedAccess.warnOfLoss(path, storage().setAccess(restored, AttributeReader.forNewContent(access)));
        return reserved.locked(() -> {
            if (!examine().equals(before)) {
                return Optional.empty();
            }
            Path kept = before.version().isEmpty() ? path : setAside();
            writeSeal(copy, true);
            saved.restoreDirectories(this);
            storage().rename(restored, path);
            return Optional.of(kept);
        });
    }

    /**
     * Runs the removal of the file, turns its seal into a tombstone, and tells whether there was a seal. The lock keeps
     * others from restoring the file in between. This needs no free space.
     */
    boolean retireSealAfter(Runnable removal) {
        Path seal = reserved.seal(name).path();
        if (!storage().exists(seal)) {
            removal.run();
            return false;
        }
        return reserved.locked(() -> {
            removal.run();
            removeNotes();
            // Another caller may have retired it before this one had the lock.
            return Storage.found(() -> reserved.moveIn(seal, reserved.tombstone(name)));
        });
    }

    boolean isRegularFile() {
        return storage()
                .lstat(path)
                .filter(found -> found.kind() == FileInfo.Kind.FILE)
                .isPresent();
    }

    void writeTombstone() {
        store(withoutCopy(0644), reserved.tombstone(name));
    }

    private CopyHeader withoutCopy(int permissions) {
        return new CopyHeader(CopyState.SUPERSEDED, new Digest(0, 0), permissions, "", name);
    }

    private boolean breakSeal(CopyState state) {
        removeNotes();
        return reserved.seal(name).mark(state);
    }

    private void writeSeal(CopyHeader copy, boolean unchanged) {
        List<Path> workFiles = removeNotes();
        CopyState state = !hasWriter(workFiles) && unchanged ? CopyState.CURRENT : CopyState.OPEN;
        store(copy.seal(state), reserved.seal(name).path(), work -> admitWriters(work, copy));
    }

    /**
     * Removes the notes durably, and gives the work files that it found alive. A note that came back after a power loss would make the old seal count as unbroken, so
     * newer data would look damaged.
     */
    private List<Path> removeNotes() {
        List<Path> workFiles = reserved.sweepWorkFiles();
        startingWith(workFiles, key() + NOTE).forEach(storage()::delete);
        return workFiles;
    }

    /** Whoever may write the file has to be able to break its seal, and nobody else may read its checksum. */
    private void admitWriters(Path seal, CopyHeader copy) {
        int permissions = (copy.permissions() & 0666) | 0600;
        FileAttributes file = SavedAccess.of(copy).file();
        storage().setAccess(seal, AttributeReader.aclsWithMode(file, permissions));
    }

    /** Stores a header that tells nothing of any content. */
    private void store(CopyHeader header, Path target) {
        store(header, target, work -> storage().setPermissions(work, header.permissions()));
    }

    private void store(CopyHeader header, Path target, Consumer<Path> admit) {
        StoredFile file = reserved.openWorkFile("seal");
        Path work = file.path();
        try (file) {
            file.write(0, header.encode());
            admit.accept(work);
            file.syncAndClose();
            reserved.moveIn(work, target);
        } catch (RuntimeException failure) {
            storage().discard(work);
            throw failure;
        }
    }

    private Optional<FileVersion> version() {
        return storage().stat(path).map(FileVersion::of);
    }

    private Optional<CopyHeader> readSeal() {
        return reserved.seal(name)
                .readUnlessDamaged(damage ->
                        LOG.warn("{}", Printable.of("ignoring the seal of " + path + ": " + damage.reason())));
    }

    /** Renames the damaged file, and gives its new name. */
    private Path setAside() {
        CharBuffer stem = CharBuffer.wrap(path.getFileName().toString());
        UTF_8.newEncoder().encode(stem, ByteBuffer.allocate(MAX_STEM_BYTES), true);
        stem.flip();
        for (int number = 1; ; number++) {
            Path kept = path.resolveSibling(stem + ".damaged-" + number);
            if (!storage().exists(kept)) {
                storage().rename(path, kept);
                return kept;
            }
        }
    }

    private boolean hasWriter(List<Path> workFiles) {
        return !startingWith(workFiles, writerPrefix() + ".").isEmpty();
    }

    private static List<Path> startingWith(List<Path> files, String prefix) {
        return files.stream()
                .filter(file -> file.getFileName().toString().startsWith(prefix))
                .toList();
    }

    private String writerPrefix() {
        return key() + ".writer";
    }

    private String notePrefix(FileVersion version) {
        return key() + NOTE + version.identity().inode();
    }

    private String key() {
        return ReservedDirectory.key("", name);
    }
}
