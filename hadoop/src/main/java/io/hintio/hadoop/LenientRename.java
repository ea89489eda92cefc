package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rename of {@code FileSystem}. It replaces an empty directory with a directory, moves into any other directory, and
 * makes the directories that the target lacks. Only the raw file system replaces a file.
 */
final class LenientRename {
    private static final Logger LOG = LoggerFactory.getLogger(LenientRename.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private final Storage storage;
    private final Moves moves;
    private final Directories directories;
    private final Checksums checksums;

    /** Asked only when a directory is made, since Hadoop parses its umask each time. */
    private final IntSupplier directoryMode;

    LenientRename(
            Storage storage, Moves moves, Directories directories, Checksums checksums, IntSupplier directoryMode) {
        this.storage = storage;
        this.moves = moves;
        this.directories = directories;
        this.checksums = checksums;
        this.directoryMode = directoryMode;
    }

    boolean rename(Path source, Path target) throws IOException {
        Checksums.settle(source);
        Checksums.settle(target);
        if (renamesAtOnce(source, target)) {
            return true;
        }
        FileInfo entry;
        try {
            entry = storage.names().lstat(source);
        } catch (HintIOException failure) {
            throw Failures.meansMissing(failure) ? Failures.missing(source, failure) : Failures.of(failure);
        }
        HintIOException failure = tryOnce(entry, target);
        if (failure == null) {
            return true;
        }
        if (storage.find(source) == null) {
            throw Failures.missing(source, failure);
        }
        if (sparesFiles() && isInTheWay(entry, target)) {
            return false;
        }
        return moveInto(entry, target);
    }

    private boolean sparesFiles() {
        return checksums.managed();
    }

    /** The usual cases, which need no look at the source. */
    private boolean renamesAtOnce(Path source, Path target) throws IOException {
        if (!sparesFiles()) {
            return moves.tryRename(source, target, true) == null;
        }
        if (storage.isLocal(source)) {
            return moves.tryRename(source, target, false) == null;
        }
        // On a server an exclusive rename costs several round trips. It would protect nothing from a committer, which
        // deletes what is in its way.
        if (!JobPaths.awaitsCommit(source)
                || storage.findName(target) != null
                || moves.tryMove(source, target, true) != null) {
            return false;
        }
        if (JobPaths.belongsToOneTask(source)) {
            checksums.follow(source, target);
        } else {
            // The job's commit ends by deleting its directory, which waits for this.
            checksums.followLater(source, target);
        }
        return true;
    }

    /** One rename of the storage's. A directory needs no exclusive one, since it can replace only an empty directory. */
    private @Nullable HintIOException tryOnce(FileInfo entry, Path target) throws IOException {
        Path source = entry.path();
        if (!sparesFiles() || entry.kind() == FileInfo.Kind.DIRECTORY) {
            return moves.tryMove(source, target, true);
        }
        HintIOException failure = moves.tryRename(source, target, false);
        boolean unsupported = Failures.is(failure, Errno.EOPNOTSUPP);
        if (!unsupported && !Failures.is(failure, Errno.EEXIST)) {
            return failure;
        }
        FileInfo taken = storage.findName(target);
        if (taken != null) {
            // As for the kernel, a rename between two names of one file has nothing to do.
            return taken.identity().equals(entry.identity()) ? null : new HintIOException(Errno.EEXIST);
        }
        if (!unsupported) {
            return failure;
        }
        if (!WARNED.getAndSet(true)) {
            LOG.warn(
                    "{} cannot be renamed atomically to a free name, because its storage refuses a hard link. Of two"
                            + " writers that commit under one name at once, as those of Iceberg do, one may be lost.",
                    source);
        }
        return moves.tryRename(source, target, true);
    }

    private Path destination(FileInfo entry, Path place) throws IOException {
        Path source = entry.path();
        return storage.isDirectory(place) ? place.resolve(requireNonNullElse(source.getFileName(), source)) : place;
    }

    /** Whether the entry, or one below it, would go to a name that is taken. Then nothing at all is moved. */
    private boolean isInTheWay(FileInfo entry, Path place) throws IOException {
        Path target = destination(entry, place);
        if (storage.findName(target) == null) {
            return false;
        }
        moves.requireApart(entry.path(), target);
        if (entry.kind() != FileInfo.Kind.DIRECTORY || !storage.isDirectory(target)) {
            return true;
        }
        for (FileInfo child : Failures.checked(() -> storage.names().list(entry.path()))) {
            if (!checksums.isChecksumFile(child.path())
                    && isInTheWay(child, target.resolve(child.path().getFileName()))) {
                return true;
            }
        }
        return false;
    }

    private boolean moveInto(FileInfo entry, Path place) throws IOException {
        Path source = entry.path();
        Path target = destination(entry, place);
        moves.requireApart(source, target);
        // Hadoop fails in one way for a directory, or a link to one, and in another for a file.
        boolean likeDirectory = storage.isDirectory(source);
        HintIOException failure = tryOnce(entry, target);
        if (Failures.meansMissing(failure)) {
            if (!makeParent(target, likeDirectory)) {
                return false;
            }
            failure = tryOnce(entry, target);
        }
        if (failure == null) {
            return true;
        }
        if (entry.kind() == FileInfo.Kind.DIRECTORY && storage.findName(target) != null) {
            return merge(source, target);
        }
        if (Failures.is(failure, Errno.EEXIST)) {
            return false;
        }
        if (!mayCopyAfter(failure)) {
            throw Failures.ofOpen(failure);
        }
        if (likeDirectory
                && storage.findName(target) == null) { // Hadoop answers false if it may not make the directory.
            if (!makeDirectory(target)) {
                return false;
            }
            Failures.run(() -> storage.names().deleteDirectory(target));
        }
        return moves.moveByCopy(entry, target, copy -> {
            HintIOException refused =
                    tryOnce(Failures.checked(() -> storage.names().lstat(copy)), target);
            if (refused != null && !Failures.is(refused, Errno.EEXIST, Errno.ENOTEMPTY)) {
                throw Failures.ofOpen(refused);
            }
            return refused == null;
        });
    }

    /**
     * Makes the target's parent. It fails as Hadoop does when it copies: like {@code mkdirs} if the source is a
     * directory, and like {@code create} if it is a file.
     */
    private boolean makeParent(Path target, boolean ofDirectory) throws IOException {
        Path parent = requireNonNullElse(target.getParent(), target);
        if (ofDirectory && storage.find(parent) != null && !storage.isDirectory(parent)) {
            throw new ParentNotDirectoryException("Parent path is not a directory: " + parent);
        }
        boolean made = makeDirectory(parent);
        if (!made && !ofDirectory) {
            throw new IOException("Mkdirs failed to create " + parent);
        }
        return made;
    }

    private boolean merge(Path source, Path target) throws IOException {
        if (!makeDirectory(target)) {
            return false;
        }
        boolean all = true;
        List<FileInfo> children = Failures.checked(() -> storage.names().list(source));
        for (FileInfo child : children) {
            if (!checksums.isChecksumFile(child.path())) {
                all &= moveInto(child, target.resolve(child.path().getFileName()));
            }
        }
        // Each checksum has moved with its file. One that has no file must not come to lie beside another's.
        for (FileInfo child : children) {
            if (all && checksums.isChecksumFile(child.path())) {
                Failures.attempt(() -> storage.names().delete(child.path()));
            }
        }
        return all && Failures.attempt(() -> storage.names().deleteDirectory(source)) == null;
    }

    /**
     * Whether the storage refused the rename itself, so that a copy may still work. After any other failure, a copy
     * would fail too.
     */
    private static boolean mayCopyAfter(HintIOException failure) {
        return Failures.is(
                failure, Errno.EXDEV, Errno.EACCES, Errno.EPERM, Errno.EROFS, Errno.ENOSYS, Errno.EOPNOTSUPP);
    }

    private boolean makeDirectory(Path directory) throws IOException {
        int mode = directoryMode.getAsInt();
        return directories.make(directory, mode, mode) != Directories.Outcome.REFUSED;
    }
}
