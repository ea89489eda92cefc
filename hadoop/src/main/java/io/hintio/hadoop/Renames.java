package io.hintio.hadoop;

import static io.hintio.hadoop.internal.SumNames.checksumOf;
import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.PathIOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hadoop's two renames. Where the storage refuses a plain rename, Hadoop copies and deletes, which turns links into
 * files, resets modes and times, and can destroy a file that has two names. These put each entry where Hadoop would,
 * but move it as it is.
 */
final class Renames {
    private static final Logger LOG = LoggerFactory.getLogger(Renames.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private final Storage storage;
    private final Directories directories;
    private final Deletes deletes;
    private final Checksums checksums;

    /** Asked only when a directory is made, since Hadoop parses its umask each time. */
    private final IntSupplier directoryMode;

    Renames(Storage storage, Directories directories, Deletes deletes, Checksums checksums, IntSupplier directoryMode) {
        this.storage = storage;
        this.directories = directories;
        this.deletes = deletes;
        this.checksums = checksums;
        this.directoryMode = directoryMode;
    }

    /**
     * The rename of {@code FileSystem}. It replaces an empty directory with a directory, moves into any other directory,
     * and makes the directories that the target lacks. Only the raw file system replaces a file.
     */
    boolean lenient(Path source, Path target) throws IOException {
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
        HintIOException failure = tryLenient(entry, target);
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
            return tryRename(source, target, true) == null;
        }
        if (storage.isLocal(source)) {
            return tryRename(source, target, false) == null;
        }
        // On a server an exclusive rename costs several round trips. It would protect nothing from a committer, which
        // deletes what is in its way.
        if (!JobPaths.awaitsCommit(source)
                || storage.findName(target) != null
                || tryMove(source, target, true) != null) {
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
    private @Nullable HintIOException tryLenient(FileInfo entry, Path target) throws IOException {
        Path source = entry.path();
        if (!sparesFiles() || entry.kind() == FileInfo.Kind.DIRECTORY) {
            return tryMove(source, target, true);
        }
        HintIOException failure = tryRename(source, target, false);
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
        return tryRename(source, target, true);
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
        requireApart(entry.path(), target);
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
        requireApart(source, target);
        // Hadoop fails in one way for a directory, or a link to one, and in another for a file.
        boolean likeDirectory = storage.isDirectory(source);
        HintIOException failure = tryLenient(entry, target);
        if (Failures.meansMissing(failure)) {
            if (!makeParent(target, likeDirectory)) {
                return false;
            }
            failure = tryLenient(entry, target);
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
        return moveByCopy(entry, target, copy -> {
            HintIOException refused =
                    tryLenient(Failures.checked(() -> storage.names().lstat(copy)), target);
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

    /** The rename of {@code FileContext}. Of several hosts that want one free name, exactly one gets it. */
    void strict(Path source, Path target, boolean overwrite) throws IOException {
        Checksums.settle(source);
        Checksums.settle(target);
        HintIOException failure =
                overwrite || source.equals(target) ? tryReplace(source, target) : tryRename(source, target, false);
        if (failure == null) {
            return;
        }
        FileInfo entry = storage.findName(source);
        if (entry == null) {
            throw Failures.missing(source, failure);
        }
        boolean directory = entry.kind() == FileInfo.Kind.DIRECTORY;
        if (Failures.is(failure, Errno.EXDEV)) {
            strictAcrossMounts(entry, target, overwrite);
        } else if (directory && !overwrite && Failures.is(failure, Errno.EOPNOTSUPP)) {
            claimAndRename(source, target);
        } else {
            throw explained(failure, directory, target);
        }
    }

    /** The old checksum goes first, so that no reader meanwhile checks the new file against it. */
    private @Nullable HintIOException tryReplace(Path source, Path target) throws IOException {
        FileInfo entry = Failures.checked(() -> storage.names().lstat(source));
        refuseToDestroy(entry, target);
        if (entry.kind() == FileInfo.Kind.DIRECTORY) {
            return tryMove(source, target, true);
        }
        if (!source.equals(checksumOf(target))) {
            checksums.outdate(target);
        }
        HintIOException failure = tryRename(source, target, true);
        if (failure == null) {
            checksums.confirm(entry, target);
        }
        return failure;
    }

    private void refuseToDestroy(FileInfo entry, Path target) throws IOException {
        Path source = entry.path();
        if (source.equals(target)) {
            throw new FileAlreadyExistsException(
                    "The source " + source + " and destination " + target + " are the same");
        }
        if (entry.kind() == FileInfo.Kind.LINK) {
            FileInfo linked = storage.find(source);
            FileInfo replaced = storage.findName(target);
            if (linked != null && replaced != null && linked.identity().equals(replaced.identity())) {
                throw new FileAlreadyExistsException("Cannot rename symlink " + source + " to its target " + target);
            }
        }
    }

    private IOException explained(HintIOException failure, boolean directory, Path target) throws IOException {
        FileInfo taken = storage.findName(target);
        if (taken != null && (taken.kind() == FileInfo.Kind.DIRECTORY) != directory) {
            return new IOException(failure.getMessage() + "; both names must be directories, or neither", failure);
        }
        if (taken == null && Failures.is(failure, Errno.ENOTDIR)) {
            return Failures.causedBy(failure, new ParentNotDirectoryException(failure.getMessage()));
        }
        return Failures.of(failure);
    }

    /**
     * Renames a directory on storage that cannot refuse a rename to a taken name. It first creates an empty directory
     * under the new name, which only one host can do. That host then renames over it.
     */
    private void claimAndRename(Path source, Path target) throws IOException {
        HintIOException taken =
                Failures.attempt(() -> storage.names().createDirectory(target, directoryMode.getAsInt()));
        if (taken != null) {
            throw explained(taken, true, target);
        }
        HintIOException failure = tryMove(source, target, true);
        if (failure != null) {
            Failures.attempt(() -> storage.names().deleteDirectory(target));
            throw Failures.of(failure);
        }
    }

    private void strictAcrossMounts(FileInfo entry, Path target, boolean overwrite) throws IOException {
        requireApart(entry.path(), target);
        boolean moved = moveByCopy(entry, target, copy -> {
            strict(copy, target, overwrite);
            return true;
        });
        if (!moved) {
            throw new PathIOException(entry.path().toString(), "was copied to " + target + " but cannot be removed");
        }
    }

    /**
     * Copies to a temporary name, so that nobody sees a partial copy, and has {@code publish} rename that. Returns false
     * if that refuses, or if the source cannot be removed.
     */
    private boolean moveByCopy(FileInfo entry, Path target, SideBySide.Call<Path, Boolean> publish) throws IOException {
        Path copy = target.resolveSibling(".hintio-moving-" + UUID.randomUUID());
        boolean published = false;
        try {
            FaithfulCopy.make(storage, entry, copy);
            checksums.copy(entry.path(), copy);
            published = publish.make(copy);
        } finally {
            if (!published) {
                Failures.attempt(() -> storage.names().deleteTree(copy));
                Failures.attempt(() -> storage.names().delete(checksumOf(copy)));
            }
        }
        return published && removeCopied(entry.path());
    }

    /** Renames a name that may be a file's, with its checksum. */
    private @Nullable HintIOException tryRename(Path source, Path target, boolean mayReplace) throws IOException {
        HintIOException failure = tryMove(source, target, mayReplace);
        if (failure == null) {
            checksums.follow(source, target);
        }
        return failure;
    }

    private @Nullable HintIOException tryMove(Path source, Path target, boolean mayReplace) throws IOException {
        try {
            if (mayReplace) {
                storage.names().rename(source, target);
            } else {
                storage.names().renameIfAbsent(source, target);
            }
        } catch (HintIOException failure) {
            return failure;
        }
        directories.forget(source);
        directories.forget(target);
        return null;
    }

    /**
     * Whether the storage refused the rename itself, so that a copy may still work. After any other failure, a copy
     * would fail too.
     */
    private static boolean mayCopyAfter(HintIOException failure) {
        return Failures.is(
                failure, Errno.EXDEV, Errno.EACCES, Errno.EPERM, Errno.EROFS, Errno.ENOSYS, Errno.EOPNOTSUPP);
    }

    private void requireApart(Path source, Path target) throws IOException {
        FileInfo found = storage.find(source);
        if (found != null && storage.leadsInto(target, found)) {
            throw new IOException("Cannot move " + source + " onto or into itself: " + target);
        }
    }

    private boolean makeDirectory(Path directory) throws IOException {
        int mode = directoryMode.getAsInt();
        return directories.make(directory, mode, mode) != Directories.Outcome.REFUSED;
    }

    private boolean removeCopied(Path source) throws IOException {
        directories.forget(source);
        boolean removed = deletes.deleteTree(source);
        if (removed) {
            checksums.outdate(source);
        }
        return removed;
    }
}
