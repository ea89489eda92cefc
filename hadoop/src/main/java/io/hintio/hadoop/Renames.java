package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.PathIOException;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's two renames. Where the storage refuses a plain rename, Hadoop copies and deletes, which turns links into
 * files, resets modes and times, and can destroy a file that has two names. These put each entry where Hadoop would,
 * but move it as it is.
 */
final class Renames {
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
     * The rename of {@code FileSystem}. It replaces a file or an empty directory, moves into any other directory, and
     * makes the directories that the target lacks.
     */
    boolean lenient(Path source, Path target) throws IOException {
        HintIOException failure = tryRename(source, target, true);
        if (failure == null) {
            return true;
        }
        if (storage.find(source) == null) {
            throw Failures.missing(source, failure);
        }
        return moveInto(Failures.checked(() -> storage.names().lstat(source)), target);
    }

    private boolean moveInto(FileInfo entry, Path place) throws IOException {
        Path source = entry.path();
        Path target =
                storage.isDirectory(place) ? place.resolve(requireNonNullElse(source.getFileName(), source)) : place;
        requireApart(source, target);
        // Hadoop fails in one way for a directory, or a link to one, and in another for a file.
        boolean likeDirectory = storage.isDirectory(source);
        HintIOException failure = tryRename(source, target, true);
        if (Failures.meansMissing(failure)) {
            if (!makeParent(target, likeDirectory)) {
                return false;
            }
            failure = tryRename(source, target, true);
        }
        if (failure == null) {
            return true;
        }
        if (entry.kind() == FileInfo.Kind.DIRECTORY && storage.findName(target) != null) {
            return merge(source, target);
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
        checksums.outdate(target);
        FaithfulCopy.make(storage, entry, target);
        return removeCopied(source);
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
        for (FileInfo child : Failures.checked(() -> storage.names().list(source))) {
            // The entry may be gone by now: moving a file removes its checksum file, which is also in this listing.
            if (storage.findName(child.path()) != null) {
                all &= moveInto(child, target.resolve(child.path().getFileName()));
            }
        }
        return all && Failures.attempt(() -> storage.names().deleteDirectory(source)) == null;
    }

    /** The rename of {@code FileContext}. Of several hosts that want one free name, exactly one gets it. */
    void strict(Path source, Path target, boolean overwrite) throws IOException {
        if (overwrite || source.equals(target)) {
            refuseToDestroy(source, target);
        }
        HintIOException failure = tryRename(source, target, overwrite);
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

    private void refuseToDestroy(Path source, Path target) throws IOException {
        FileInfo entry = Failures.checked(() -> storage.names().lstat(source));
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
        HintIOException failure = tryRename(source, target, true);
        if (failure != null) {
            Failures.attempt(() -> storage.names().deleteDirectory(target));
            throw Failures.of(failure);
        }
    }

    /** Moves to another mount. It copies to a temporary name and then renames, so nobody sees a partial copy. */
    private void strictAcrossMounts(FileInfo entry, Path target, boolean overwrite) throws IOException {
        requireApart(entry.path(), target);
        Path copy = target.resolveSibling(".hintio-moving-" + UUID.randomUUID());
        try {
            FaithfulCopy.make(storage, entry, copy);
            strict(copy, target, overwrite);
        } catch (IOException failure) {
            Failures.attempt(() -> storage.names().deleteTree(copy));
            throw failure;
        }
        if (!removeCopied(entry.path())) {
            throw new PathIOException(entry.path().toString(), "was copied to " + target + " but cannot be removed");
        }
    }

    private @Nullable HintIOException tryRename(Path source, Path target, boolean mayReplace) throws IOException {
        checksums.beforeRename(source, target, mayReplace);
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
        checksums.afterRename(source, target);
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
