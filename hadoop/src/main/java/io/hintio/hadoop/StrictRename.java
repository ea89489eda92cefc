package io.hintio.hadoop;

import static io.hintio.hadoop.internal.SumNames.checksumOf;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntSupplier;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.PathIOException;
import org.jspecify.annotations.Nullable;

/** The rename of {@code FileContext}. Of several hosts that want one free name, exactly one gets it. */
final class StrictRename {
    private final Storage storage;
    private final Moves moves;
    private final Checksums checksums;

    /** Asked only when a directory is made, since Hadoop parses its umask each time. */
    private final IntSupplier directoryMode;

    StrictRename(Storage storage, Moves moves, Checksums checksums, IntSupplier directoryMode) {
        this.storage = storage;
        this.moves = moves;
        this.checksums = checksums;
        this.directoryMode = directoryMode;
    }

    void rename(Path source, Path target, boolean overwrite) throws IOException {
        Checksums.settle(source);
        Checksums.settle(target);
        HintIOException failure = overwrite || source.equals(target)
                ? tryReplace(source, target)
                : moves.tryRename(source, target, false);
        if (failure == null) {
            return;
        }
        FileInfo entry = storage.findName(source);
        if (entry == null) {
            throw Failures.missing(source, failure);
        }
        boolean directory = entry.kind() == FileInfo.Kind.DIRECTORY;
        if (Failures.is(failure, Errno.EXDEV)) {
            acrossMounts(entry, target, overwrite);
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
            return moves.tryMove(source, target, true);
        }
        if (!source.equals(checksumOf(target))) {
            checksums.outdate(target);
        }
        HintIOException failure = moves.tryRename(source, target, true);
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
        HintIOException failure = moves.tryMove(source, target, true);
        if (failure != null) {
            Failures.attempt(() -> storage.names().deleteDirectory(target));
            throw Failures.of(failure);
        }
    }

    private void acrossMounts(FileInfo entry, Path target, boolean overwrite) throws IOException {
        moves.requireApart(entry.path(), target);
        boolean moved = moves.moveByCopy(entry, target, copy -> {
            rename(copy, target, overwrite);
            return true;
        });
        if (!moved) {
            throw new PathIOException(entry.path().toString(), "was copied to " + target + " but cannot be removed");
        }
    }
}
