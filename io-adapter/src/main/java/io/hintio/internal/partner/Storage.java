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
import io.hintio.internal.access.AccessTransfer;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.Place;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.Backoff;
import io.hintio.internal.threads.Waiting;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The calls that this package makes on storage. They block, are never cancelled, and work while the {@code HintIO} is
 * closing. The site's hints do not apply, since they are meant for the user's files.
 */
final class Storage {
    private static final Logger LOG = Logs.of(Storage.class);
    private static final Info PRIVATE = Info.of(HintTable.FILE_PERM.name(), "0600");
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Opener opener;
    private final NameOperations names;
    private final Sessions sessions;

    /** This instance's threads wait in line for a lock file, so that only the first has to try it again and again. */
    private final Map<Path, Lock> lines = new ConcurrentHashMap<>();

    Storage(Opener opener, NameOperations names, Sessions sessions) {
        this.opener = opener;
        this.names = names;
        this.sessions = sessions;
    }

    /** The attributes of the name, without following a link at its end. Empty if there is no such name. */
    Optional<FileInfo> lstat(Path path) {
        return callUnlessMissing(NameCall.STAT, path, Namespace::stat);
    }

    /** As {@link #lstat}, but follows links. */
    Optional<FileInfo> stat(Path path) {
        return lstat(path)
                .flatMap(found ->
                        found.kind() == FileInfo.Kind.LINK ? lstat(RealPath.of(this, path)) : Optional.of(found));
    }

    boolean exists(Path path) {
        return lstat(path).isPresent();
    }

    /** Empty if the name is missing or is no link. */
    Optional<Path> readLink(Path path) {
        return callUnlessMissing(NameCall.READLINK, path, Namespace::readLink).flatMap(target -> target);
    }

    /** The first entries of a directory, and none if it is missing. */
    List<Path> list(Path directory, int atMost) {
        Place.Look<List<Path>> firstEntries = (namespace, path) -> {
            List<Path> entries = new ArrayList<>();
            try (Namespace.Listing listing = namespace.list(path)) {
                for (Namespace.Entry entry; entries.size() < atMost && (entry = listing.next()) != null; ) {
                    entries.add(entry.path());
                }
            }
            return entries;
        };
        return callUnlessMissing(NameCall.LIST, directory, firstEntries).orElse(List.of());
    }

    /** Renames durably. */
    void rename(Path from, Path to) {
        change(NameCall.RENAME, to, (namespace, target) -> namespace.rename(from, target));
        syncDirectoryOf(to);
    }

    /** Deletes durably, and tells whether the file was there. */
    boolean delete(Path file) {
        boolean existed = found(() -> change(NameCall.DELETE, file, Namespace::deleteFile));
        if (existed) {
            syncDirectoryOf(file);
        }
        return existed;
    }

    /** Deletes a file that is no longer needed, and ignores a failure. It runs even if the mount refuses new calls. */
    void discard(Path file) {
        try {
            Place place = place(file);
            found(() -> finish(
                    place,
                    NameCall.DELETE,
                    file,
                    () -> place.driver().namespace().deleteFile(file)));
        } catch (HintIOException failure) {
            LOG.debug("cannot remove {}", file, failure);
        }
    }

    /** Makes a directory and its parents durably. Gives whether this call made it, since another rank may be first. */
    boolean createDirectories(Path directory) {
        return createDirectories(directory, 0777);
    }

    /** The same with the permissions for the last directory of the path. */
    boolean createDirectories(Path directory, int permissions) {
        if (exists(directory)) {
            return false;
        }
        createDirectories(parent(directory));
        boolean made = true;
        try {
            change(NameCall.MKDIR, directory, (namespace, path) -> namespace.createDirectory(path, permissions));
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EEXIST)) {
                throw failure;
            }
            made = false;
        }
        syncDirectoryOf(directory);
        return made;
    }

    /** Makes no change if the permissions are right already, since some file systems refuse every change. */
    void setPermissions(Path path, int permissions) {
        if (lstat(path).filter(found -> found.permissions() != permissions).isPresent()) {
            change(NameCall.SETATTR, path, (namespace, file) -> namespace.setPermissions(file, permissions));
        }
    }

    void checkWritable(Path path) {
        call(NameCall.STAT, path, (namespace, file) -> {
            namespace.checkWritable(file);
            return true;
        });
    }

    FileAttributes attributes(Path path) {
        return call(NameCall.STAT, path, AttributeReader::read);
    }

    /** Gives what could not be kept. */
    List<String> setAccess(Path path, FileAttributes like) {
        return call(NameCall.SETATTR, path, (namespace, file) -> AccessTransfer.apply(namespace, file, like));
    }

    /** Makes an empty file that only this user can open. */
    StoredFile create(Path path) {
        return open(path, Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE));
    }

    StoredFile open(Path path, Modes modes) {
        return about(path, () -> openOwn(path, modes));
    }

    Optional<StoredFile> openUnlessMissing(Path path, Modes modes) {
        return about(path, () -> unlessMissing(() -> openOwn(path, modes)));
    }

    private StoredFile openOwn(Path path, Modes modes) {
        Set<Mode> set = modes.toSet();
        OpenCall call = new OpenCall(nameOf(path), set, set.contains(Mode.CREATE) ? PRIVATE : Info.empty());
        return new StoredFile(path, opener.openOwn(call, Caller.blocking()).file(), sessions);
    }

    /** Does the work under the file's lock. The file is made with these permissions if it is missing. */
    <T extends @Nullable Object> T locked(Path file, int permissions, Supplier<T> work) {
        Lock line = lines.computeIfAbsent(file, first -> new ReentrantLock(true));
        line.lock();
        try {
            Place place = place(file);
            Closeable lock = about(file, () -> awaitLock(place, permissions));
            Work.Task unlock = () -> finish(place, NameCall.LOCK, file, lock::close);
            T result;
            try {
                result = work.get();
            } catch (RuntimeException | Error failure) {
                Failures.after(unlock, failure);
                throw failure;
            }
            about(file, unlock);
            return result;
        } finally {
            line.unlock();
        }
    }

    /** It tries again after a pause, since a call that waited for the lock would look like a stalled mount. */
    private static Closeable awaitLock(Place place, int permissions) {
        Backoff backoff = new Backoff(FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
        while (true) {
            Optional<Closeable> lock = place.call(
                    NameCall.LOCK, Caller.blocking(), (namespace, path) -> namespace.tryLock(path, permissions));
            if (lock.isPresent()) {
                return lock.get();
            }
            Waiting.pause(backoff.nextPauseNanos());
        }
    }

    private void syncDirectoryOf(Path entry) {
        Path directory = parent(entry);
        // The mount is found through the entry and not through the directory, because the directory's own name may be a
        // link that lies on another mount.
        about(directory, (Work.Task) () -> {
            Place place = place(entry);
            finish(
                    place,
                    NameCall.SYNC_DIRECTORY,
                    directory,
                    () -> place.driver().syncDirectory(directory));
        });
    }

    private Place place(Path path) {
        return names.placeOwn(nameOf(path), Caller.blocking());
    }

    private <T> T call(NameCall kind, Path path, Place.Look<T> work) {
        return about(path, () -> place(path).call(kind, Caller.blocking(), work));
    }

    private <T> Optional<T> callUnlessMissing(NameCall kind, Path path, Place.Look<T> work) {
        return about(path, () -> unlessMissing(() -> place(path).call(kind, Caller.blocking(), work)));
    }

    private void change(NameCall kind, Path path, Place.Change change) {
        about(path, (Work.Task) () -> {
            Place place = place(path);
            place.change(kind, Caller.blocking(), change);
            names.noteChange(place.location());
        });
    }

    private static void finish(Place place, NameCall kind, Path path, Work.Task work) {
        place.location().mount().finishChange(kind, path, work);
    }

    /**
     * Puts the path into a failure's reason and clears its operation and path. The error can then name the user's own
     * call and file, and still tell which of hintio's files failed.
     */
    static <T extends @Nullable Object> T about(Path path, Work<T> call) {
        try {
            return call.run();
        } catch (IOException | RuntimeException thrown) {
            HintIOException failure = Failures.of(thrown);
            throw new HintIOException(
                    failure.errorClass(),
                    path + ": " + failure.reason(),
                    failure.errno().orElse(null),
                    failure);
        }
    }

    /** The result, or empty if the call met a missing name. */
    static <T> Optional<T> unlessMissing(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Makes the call, and gives false if it met a missing name. */
    static boolean found(Runnable call) {
        return unlessMissing(() -> {
                    call.run();
                    return true;
                })
                .isPresent();
    }

    static Path parent(Path path) {
        return requireNonNull(path.getParent());
    }

    private static FileName nameOf(Path path) {
        return new FileName(path.toString(), path, LocalFileSystem.NAME);
    }
}
