package io.hintio.internal.partner;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.group.Group;
import io.hintio.internal.access.AccessTransfer;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.file.Closing;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.NameRequest;
import io.hintio.internal.names.Place;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calls that this package makes on storage. Each is queued on the mount that holds its path, and gives up its turn
 * there before the next begins. The site's hints do not apply, since they are meant for the user's files. Each
 * {@code Mono} starts at subscription, signals on any thread, and works while the {@code HintIO} is closing.
 */
record Storage(
        Opener opener, NameOperations names, Sessions sessions, BlockingPool pool, DeviceLocks locks, Loop loop) {
    private static final Logger LOG = Logs.of(Storage.class);
    private static final Info PRIVATE = Info.of(HintTable.FILE_PERM.name(), "0600");

    /** The attributes of the name, without following a link at its end. Empty if there is no such name. */
    Mono<FileInfo> lstat(Path path) {
        return call(NameCall.STAT, path, Namespace::stat).onErrorComplete(Storage::isMissing);
    }

    /** As {@link #lstat}, but follows links. */
    Mono<FileInfo> stat(Path path) {
        return lstat(path)
                .flatMap(found -> found.kind() == FileInfo.Kind.LINK
                        ? RealPath.of(this, path).flatMap(this::lstat)
                        : Mono.just(found));
    }

    Mono<Boolean> exists(Path path) {
        return lstat(path).hasElement();
    }

    /** Empty if the name is missing or is no link. */
    Mono<Path> readLink(Path path) {
        return call(NameCall.READLINK, path, Namespace::readLink)
                .flatMap(Mono::justOrEmpty)
                .onErrorComplete(Storage::isMissing);
    }

    /** The first entries of a directory, and none if it is missing. */
    Flux<Path> list(Path directory, int atMost) {
        return call(NameCall.LIST, directory, (namespace, path) -> {
                    List<Path> entries = new ArrayList<>();
                    try (Namespace.Listing listing = namespace.list(path)) {
                        for (Namespace.Entry entry; entries.size() < atMost && (entry = listing.next()) != null; ) {
                            entries.add(entry.path());
                        }
                    }
                    return entries;
                })
                .onErrorComplete(Storage::isMissing)
                .flatMapIterable(entries -> entries);
    }

    /** Renames durably. */
    Mono<Void> rename(Path from, Path to) {
        return change(NameCall.RENAME, to, (namespace, target) -> namespace.rename(from, target))
                .then(syncDirectoryOf(to));
    }

    /** Deletes durably, and tells whether the file was there. */
    Mono<Boolean> delete(Path file) {
        return change(NameCall.DELETE, file, Namespace::deleteFile)
                .thenReturn(true)
                .onErrorReturn(Storage::isMissing, false)
                .delayUntil(existed -> existed ? syncDirectoryOf(file) : Mono.empty());
    }

    /** Deletes a file that is no longer needed, and ignores a failure. It runs even if the mount's queue is full. */
    Mono<Void> discard(Path file) {
        return place(file)
                .flatMap(place -> place.location()
                        .mount()
                        .finish(
                                NameCall.DELETE,
                                file,
                                () -> place.driver().namespace().deleteFile(file)))
                .doOnError(failure -> !isMissing(failure), failure -> LOG.debug("cannot remove {}", file, failure))
                .onErrorComplete();
    }

    /** Makes a directory and its parents durably. Gives whether this call made it, since another rank may be first. */
    Mono<Boolean> createDirectories(Path directory) {
        return createDirectories(directory, 0777);
    }

    /** The same with the permissions for the last directory of the path. */
    Mono<Boolean> createDirectories(Path directory, int permissions) {
        return exists(directory)
                .flatMap(present -> present
                        ? Mono.just(false)
                        : createDirectories(parent(directory))
                                .then(change(
                                        NameCall.MKDIR,
                                        directory,
                                        (namespace, path) -> namespace.createDirectory(path, permissions)))
                                .thenReturn(true)
                                .onErrorReturn(failure -> Failures.is(failure, Errno.EEXIST), false)
                                .delayUntil(made -> syncDirectoryOf(directory)));
    }

    /** Makes no change if the permissions are right already, since some file systems refuse every change. */
    Mono<Void> setPermissions(Path path, int permissions) {
        return lstat(path)
                .filter(found -> found.permissions() != permissions)
                .flatMap(found -> change(
                        NameCall.SETATTR, path, (namespace, file) -> namespace.setPermissions(file, permissions)));
    }

    Mono<FileAttributes> attributes(Path path) {
        return call(NameCall.STAT, path, AttributeReader::read);
    }

    /** Gives what could not be kept. */
    Mono<List<String>> setAccess(Path path, FileAttributes like) {
        return call(NameCall.SETATTR, path, (namespace, file) -> AccessTransfer.apply(namespace, file, like));
    }

    /** Makes an empty file that only this user can open. */
    Mono<Void> createFile(Path path) {
        return withFile(path, Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE), false, file -> Mono.empty());
    }

    /** Opens a file for the work and closes it afterwards. */
    <T> Mono<T> withFile(Path path, Modes modes, Function<StoredFile, Mono<T>> work) {
        return withFile(path, modes, false, work);
    }

    /** As {@link #withFile}, and syncs the file if the work succeeds. */
    <T> Mono<T> withSyncedFile(Path path, Modes modes, Function<StoredFile, Mono<T>> work) {
        return withFile(path, modes, true, work);
    }

    private <T> Mono<T> withFile(Path path, Modes modes, boolean sync, Function<StoredFile, Mono<T>> work) {
        Mono<Session> opened = Mono.defer(() -> opener.openOwn(new OpenCall(
                nameOf(path),
                modes.toSet(),
                modes.toSet().contains(Mode.CREATE) ? PRIVATE : Info.empty(),
                loop,
                Group.solo(),
                new Cancellation())));
        return Uncancellable.using(
                about(path, opened).map(Session::file),
                file -> work.apply(new StoredFile(path, file)),
                (file, succeeded) -> about(path, Closing.close(file, sync && succeeded))
                        .doOnTerminate(() -> sessions.countClosed(file)));
    }

    /** Logs on the blocking pool, since writing the log may block. */
    Mono<Void> warn(Logger log, String message) {
        return pool.run(() -> log.warn("{}", Printable.of(message)));
    }

    Mono<Place> place(Path path) {
        return Mono.defer(() -> names.placeOwn(new NameRequest(nameOf(path), loop, new Cancellation())));
    }

    private Mono<Void> syncDirectoryOf(Path entry) {
        Path directory = parent(entry);
        // The mount is found through the entry and not through the directory, because the directory's own name may be a
        // link that lies on another mount.
        return about(
                directory,
                place(entry)
                        .flatMap(place -> place.location()
                                .mount()
                                .finish(
                                        NameCall.SYNC_DIRECTORY,
                                        directory,
                                        () -> place.driver().syncDirectory(directory))));
    }

    private <T> Mono<T> call(NameCall kind, Path path, Place.Work<T> work) {
        return about(path, place(path).flatMap(place -> place.call(kind, new Cancellation(), work)));
    }

    private Mono<Void> change(NameCall kind, Path path, Place.Change change) {
        return about(
                path,
                place(path)
                        .flatMap(place -> place.change(kind, new Cancellation(), change)
                                .doOnSuccess(changed -> names.noteChange(place.location()))));
    }

    /**
     * Puts the path into a failure's reason and clears its operation and path. The error can then name the user's own
     * call and file, and still tell which of hintio's files failed.
     */
    static <T> Mono<T> about(Path path, Mono<T> call) {
        return call.onErrorMap(thrown -> {
            HintIOException failure = Failures.of(thrown);
            return new HintIOException(
                    failure.errorClass(),
                    path + ": " + failure.reason(),
                    failure.errno().orElse(null),
                    failure);
        });
    }

    static boolean isMissing(Throwable failure) {
        return Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR);
    }

    static Path parent(Path path) {
        return requireNonNull(path.getParent());
    }

    private static FileName nameOf(Path path) {
        return new FileName(path.toString(), path, LocalFileSystem.NAME);
    }
}
