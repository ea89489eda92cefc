package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes directories with Hadoop's permissions. It remembers those that it made, so that later calls need not examine
 * them.
 */
final class Directories {
    private static final Logger LOG = LoggerFactory.getLogger(Directories.class);
    private static final int MAX_REMEMBERED = 4096;
    private static final int ALL_BITS = 0777;

    private final Storage storage;

    /**
     * Maps each directory that this object made to the mode bits that a new subdirectory is known to keep. The umask or
     * a default ACL may take bits away. But the umask is the same for the whole process, and a default ACL is
     * inherited, so bits that a directory kept are also kept below it. Guarded by this.
     */
    private final NavigableMap<String, Integer> made = new TreeMap<>();

    /** How a call ended. */
    enum Outcome {
        MADE,
        EXISTED,
        REFUSED
    }

    Directories(Storage storage) {
        this.storage = storage;
    }

    /** Makes the directory with {@code mode}, and any missing parents with {@code parentsMode}. */
    Outcome make(Path directory, int mode, int parentsMode) throws IOException {
        HintIOException failure = Failures.attempt(() -> storage.names().createDirectory(directory, mode));
        Path parent = directory.getParent();
        if (parent != null
                && (Failures.is(failure, Errno.ENOENT)
                        || (Failures.is(failure, Errno.ENOTDIR) && storage.find(parent) == null))) {
            if (make(parent, parentsMode, parentsMode) == Outcome.REFUSED) {
                return Outcome.REFUSED;
            }
            failure = Failures.attempt(() -> storage.names().createDirectory(directory, mode));
        }
        if (failure == null) {
            ensureMode(directory, mode);
            return Outcome.MADE;
        }
        if (Failures.is(failure, Errno.ENOTDIR)) {
            throw Failures.causedBy(
                    failure, new ParentNotDirectoryException("Parent path is not a directory: " + parent));
        }
        FileInfo found = storage.find(directory);
        if (found == null) {
            // Log the reason, because Hadoop's caller gets only false.
            LOG.warn("{}", failure.getMessage());
            return Outcome.REFUSED;
        }
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            throw new FileAlreadyExistsException("Destination exists and is not a directory: " + directory);
        }
        return Outcome.EXISTED;
    }

    private void ensureMode(Path directory, int mode) throws IOException {
        int surviving = requireNonNullElse(survivingBits(directory.getParent()), 0);
        if ((mode & ~surviving) != 0) {
            FileInfo found = Failures.checked(() -> storage.names().lstat(directory));
            surviving |= found.permissions() & ALL_BITS;
            Attributes.setMode(storage, found, mode);
        }
        remember(directory, surviving);
    }

    /** Whether this object remembers making the directory. Another program may have changed it since. */
    boolean wasMadeHere(@Nullable Path directory) {
        return survivingBits(directory) != null;
    }

    private synchronized @Nullable Integer survivingBits(@Nullable Path directory) {
        return directory == null ? null : made.get(directory.toString());
    }

    private synchronized void remember(Path directory, int surviving) {
        if (made.size() >= MAX_REMEMBERED) {
            made.clear();
        }
        made.put(directory.toString(), surviving);
    }

    /** Forgets a directory and all below it. Call this when the directory is renamed or deleted. */
    synchronized void forget(Path name) {
        String below = name + "/";
        made.remove(name.toString());
        String next = made.ceilingKey(below);
        if (next != null && next.startsWith(below)) {
            made.subMap(below, below + Character.MAX_VALUE).clear();
        }
    }
}
