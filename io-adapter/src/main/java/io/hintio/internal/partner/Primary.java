package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.Mode;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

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

    Mono<Status> examine() {
        return version()
                .flatMap(version -> readSeal()
                        .flatMap(seal -> applyNote(seal, version))
                        .singleOptional()
                        .flatMap(seal -> storage()
                                .exists(reserved.tombstone(name))
                                .map(retired -> new Status(version, seal, retired))));
    }

    private Mono<CopyHeader> applyNote(CopyHeader seal, Optional<FileVersion> version) {
        return seal.state() != CopyState.OPEN || version.isEmpty()
                ? Mono.just(seal)
                : reserved.workFiles(notePrefix(version.get()) + ".")
                        .hasElements()
                        .map(noted -> noted ? seal.with(CopyState.CURRENT, "") : seal);
    }

    /** Whether the file's content matches the digest. A file whose read fails with {@code EIO} does not match. */
    Mono<Boolean> holds(Digest digest) {
        return storage()
                .withFile(
                        path,
                        Mode.READ,
                        file -> file.size()
                                .filter(size -> size == digest.length())
                                .flatMap(size -> file.digest(0)))
                .map(digest::equals)
                .defaultIfEmpty(false)
                .onErrorReturn(failure -> Failures.is(failure, Errno.EIO), false);
    }

    /**
     * Breaks the seal, and gives a new work file that shows that the file has a writer. While that work file exists,
     * any new seal is written as broken.
     */
    Mono<Path> admitWriter(CopyState state) {
        return reserved.locked(breakSeal(state).then(reserved.newWorkFile(writerPrefix())));
    }

    /** As {@link #admitWriter}, for a replacement that is about to be renamed over the file. */
    Mono<Path> admitReplacement() {
        Mono<Path> note = examine()
                .filter(status -> status.sealIs(CopyState.CURRENT))
                .flatMap(status -> Mono.justOrEmpty(status.version()))
                .flatMap(version -> reserved.newWorkFile(notePrefix(version)))
                // With no new note to write, the older ones are removed. One of them may name an inode number that the
                // storage has since reused for this replacement.
                .switchIfEmpty(removeNotes().then(Mono.empty()));
        return reserved.locked(
                note.then(reserved.seal(name).mark(CopyState.OPEN)).then(reserved.newWorkFile(writerPrefix())));
    }

    /**
     * Makes the seal unbroken again after a replacement has failed, provided that the old file is still in place and
     * has no other writer.
     */
    Mono<Void> withdrawReplacement() {
        return reserved.locked(examine()
                .filter(status -> status.sealIs(CopyState.CURRENT))
                .filterWhen(status -> hasWriter().map(writing -> !writing))
                .flatMap(status -> reserved.seal(name).unmark().then(removeNotes())));
    }

    /** Marks the seal as superseded. Gives true if there was a seal that was not marked so yet. */
    Mono<Boolean> supersede() {
        return readSeal()
                .filter(seal -> seal.state() != CopyState.SUPERSEDED)
                .flatMap(seal -> reserved.locked(breakSeal(CopyState.SUPERSEDED)))
                .defaultIfEmpty(false);
    }

    /**
     * Writes a superseded seal if the file has no seal. It is used when a partner's copy could not be marked, so that
     * this device remembers that the copy is outdated.
     */
    Mono<Void> recordSuperseded() {
        Path seal = reserved.seal(name).path();
        return reserved.locked(
                storage().exists(seal).filter(present -> !present).flatMap(absent -> store(withoutCopy(0666), seal)));
    }

    /**
     * Writes the seal for a new copy. The seal is written as broken if the file has changed since it was copied, or
     * still has a writer.
     */
    Mono<Void> seal(CopyHeader copy, FileVersion copied) {
        return reserved.locked(version()
                .flatMap(now -> writeSeal(copy, now.equals(Optional.of(copied))))
                .then(storage().delete(reserved.tombstone(name)))
                .then());
    }

    /**
     * Puts a restored file in place. It completes empty, and does nothing, if someone else has restored or written the
     * file since {@code before} was taken.
     *
     * @return the name under which the damaged file was kept, or the file's own if it was missing
     */
    Mono<Path> install(Path restored, CopyHeader copy, Status before) {
        Mono<Path> setAside = before.version().isEmpty()
                ? Mono.just(path)
                : unusedDamagedName().delayUntil(kept -> storage().rename(path, kept));
        SavedAccess saved = SavedAccess.of(copy);
        // A damaged file still tells who may use it, which may have changed since the copy was made.
        return storage()
                .attributes(path)
                .onErrorReturn(Storage::isMissing, saved.file())
                .flatMap(access -> storage().setAccess(restored, AttributeReader.forNewContent(access)))
                .flatMap(lost -> SavedAccess.warnOfLoss(storage(), path, lost))
                .then(reserved.locked(examine()
                        .filter(before::equals)
                        .flatMap(same -> setAside)
                        .delayUntil(kept -> writeSeal(copy, true)
                                .then(saved.restoreDirectories(this))
                                .then(storage().rename(restored, path)))));
    }

    /** Turns the seal into a tombstone, and tells whether there was a seal. This needs no free space. */
    Mono<Boolean> retireSeal() {
        Path seal = reserved.seal(name).path();
        return storage()
                .exists(seal)
                .filter(present -> present)
                .flatMap(present -> reserved.locked(removeNotes()
                        .then(storage().rename(seal, reserved.tombstone(name)))
                        .thenReturn(true)))
                // Another caller has retired it meanwhile.
                .onErrorComplete(Storage::isMissing)
                .defaultIfEmpty(false);
    }

    Mono<Void> writeTombstone() {
        return store(withoutCopy(0644), reserved.tombstone(name));
    }

    private CopyHeader withoutCopy(int permissions) {
        return new CopyHeader(CopyState.SUPERSEDED, new Digest(0, 0), permissions, "", name);
    }

    private Mono<Boolean> breakSeal(CopyState state) {
        return removeNotes().then(reserved.seal(name).mark(state));
    }

    private Mono<Void> writeSeal(CopyHeader copy, boolean unchanged) {
        return removeNotes()
                .then(hasWriter())
                .map(writing -> unchanged && !writing ? CopyState.CURRENT : CopyState.OPEN)
                .flatMap(
                        state -> store(copy.seal(state), reserved.seal(name).path(), work -> admitWriters(work, copy)));
    }

    /**
     * Removes the notes durably. One that came back after a power loss would make the old seal count as unbroken, so
     * newer data would look damaged.
     */
    private Mono<Void> removeNotes() {
        return reserved.workFiles(key() + NOTE).concatMap(storage()::delete).then();
    }

    /** Whoever may write the file has to be able to break its seal, and nobody else may read its checksum. */
    private Mono<?> admitWriters(Path seal, CopyHeader copy) {
        int permissions = (copy.permissions() & 0666) | 0600;
        return storage()
                .setAccess(
                        seal, AttributeReader.aclsWithMode(SavedAccess.of(copy).file(), permissions));
    }

    /** Stores a header that tells nothing of any content. */
    private Mono<Void> store(CopyHeader header, Path target) {
        return store(header, target, work -> storage().setPermissions(work, header.permissions()));
    }

    private Mono<Void> store(CopyHeader header, Path target, Function<Path, Mono<?>> admit) {
        return reserved.newWorkFile("seal")
                .flatMap(work -> Cleanup.onError(
                        storage()
                                .withSyncedFile(
                                        work,
                                        Mode.WRITE,
                                        file -> file.write(0, header.encode()).then(admit.apply(work)))
                                .then(storage().rename(work, target)),
                        storage().discard(work)));
    }

    private Mono<Optional<FileVersion>> version() {
        return storage().stat(path).map(FileVersion::of).singleOptional();
    }

    private Mono<CopyHeader> readSeal() {
        return reserved.seal(name)
                .readOr(unreadable -> storage()
                        .warn(LOG, "ignoring the seal of " + path + ": " + unreadable.reason())
                        .then(Mono.empty()));
    }

    private Mono<Path> unusedDamagedName() {
        return Flux.range(1, Integer.MAX_VALUE - 1)
                .map(number -> path.resolveSibling(path.getFileName() + ".damaged-" + number))
                .concatMap(candidate ->
                        storage().exists(candidate).filter(taken -> !taken).map(free -> candidate))
                .next();
    }

    private Mono<Boolean> hasWriter() {
        return reserved.liveWorkFiles()
                .any(file -> file.getFileName().toString().startsWith(writerPrefix() + "."));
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
