package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes as Hadoop does. It follows no link, and leaves other storage that is mounted in a tree alone. */
final class Deletes {
    private static final Logger LOG = LoggerFactory.getLogger(Deletes.class);

    private final Storage storage;
    private final Directories directories;

    Deletes(Storage storage, Directories directories) {
        this.storage = storage;
        this.directories = directories;
    }

    /**
     * Deletes a file or a directory. Returns false if it is missing, is a dangling link, or could not be fully deleted.
     */
    boolean delete(Path path, boolean recursive, Checksums checksums) throws IOException {
        Checksums.settle(path);
        // What Hadoop does with a link depends on the link's target, so a delete has to examine the path first.
        FileInfo found = storage.find(path);
        if (found == null) {
            return false;
        }
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            return deleteFile(path, checksums);
        }
        directories.forget(path);
        if (recursive) {
            return deleteTree(path);
        }
        HintIOException failure = Failures.attempt(() -> storage.names().deleteDirectory(path));
        if (failure != null && hasEntries(path)) {
            throw new IOException("Directory " + path + " is not empty");
        }
        return worked(
                Failures.is(failure, Errno.ENOTDIR)
                        ? Failures.attempt(() -> storage.names().delete(path))
                        : failure);
    }

    private boolean deleteFile(Path path, Checksums checksums) throws IOException {
        SideBySide.Started<Path> sums = SideBySide.start(!checksums.managed() || storage.isLocal(path), () -> {
            checksums.outdate(path);
            return path;
        });
        boolean deleted = worked(Failures.attempt(() -> storage.names().delete(path)));
        if (deleted) {
            sums.join();
        } else {
            sums.await();
        }
        return deleted;
    }

    private boolean hasEntries(Path directory) throws IOException {
        try (DirectoryStream<Path> entries = storage.names().names(directory)) {
            return entries.iterator().hasNext();
        } catch (HintIOException failure) {
            throw Failures.of(failure);
        }
    }

    /** Deletes as much of a tree as it can. Returns true if all of it is gone. */
    boolean deleteTree(Path path) throws IOException {
        HintIOException failure = Failures.attempt(() -> storage.names().deleteTree(path));
        if (Failures.is(failure, Errno.EACCES, Errno.EPERM, Errno.EBUSY)) {
            FileInfo top = storage.findName(path);
            FileInfo above = storage.find(requireNonNullElse(path.getParent(), path));
            if (top != null && above != null) {
                deleteWhatIsAllowed(top, above.identity().device());
                if (storage.findName(path) == null) {
                    return true;
                }
            }
        }
        return worked(failure);
    }

    private void deleteWhatIsAllowed(FileInfo entry, long device) throws IOException {
        Path path = entry.path();
        if (entry.kind() != FileInfo.Kind.DIRECTORY) {
            Failures.attempt(() -> storage.names().delete(path));
        } else if (entry.identity().device() == device
                && Failures.is(
                        Failures.attempt(() -> storage.names().deleteDirectory(path)),
                        Errno.ENOTEMPTY,
                        Errno.EACCES,
                        Errno.EPERM)) {
            List<FileInfo> children = new ArrayList<>();
            Failures.attempt(() -> storage.names().list(path, children::add));
            for (FileInfo child : children) {
                deleteWhatIsAllowed(child, device);
            }
            Failures.attempt(() -> storage.names().deleteDirectory(path));
        }
    }

    /** Returns whether the call worked. It logs a failure, because Hadoop's caller gets only false, with no reason. */
    private static boolean worked(@Nullable HintIOException failure) {
        if (failure != null && !Failures.is(failure, Errno.ENOENT)) {
            LOG.warn("{}", failure.getMessage());
        }
        return failure == null;
    }
}
