package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes directories with Hadoop's permissions, and remembers those that it made, which spares later calls a look. */
final class Directories {
    private static final Logger LOG = LoggerFactory.getLogger(Directories.class);
    private static final int MAX_REMEMBERED = 4096;
    private static final int ALL_BITS = 0777;

    private final BlockingNames storage;

    /**
     * The mode bits that are known to survive the creation of a directory in each one. The umask is the process's, and
     * a default ACL is inherited, so what held for a new directory holds for those below it. Guarded by this.
     */
    private final NavigableMap<String, Integer> made = new TreeMap<>();

    /** How a call ended. */
    enum Outcome {
        MADE,
        EXISTED,
        REFUSED
    }

    Directories(BlockingNames storage) {
        this.storage = storage;
    }

    /** Makes the directory with the first mode, and any that are missing above it with the second. */
    Outcome make(Path directory, int mode, int parentsMode) throws IOException {
        HintIOException failure = storage.attempt(io -> io.createDirectory(directory, mode));
        Path parent = directory.getParent();
        if (parent != null
                && (Failures.is(failure, Errno.ENOENT)
                        || (Failures.is(failure, Errno.ENOTDIR) && storage.find(parent) == null))) {
            if (make(parent, parentsMode, parentsMode) == Outcome.REFUSED) {
                return Outcome.REFUSED;
            }
            failure = storage.attempt(io -> io.createDirectory(directory, mode));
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
            // Hadoop's answer is a bare false, which would lose the reason.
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
            FileInfo found = storage.get(io -> io.lstat(directory));
            surviving |= found.permissions() & ALL_BITS;
            Attributes.setMode(storage, found, mode);
        }
        remember(directory, surviving);
    }

    /** Whether the directory was made here. Another program may have changed it since. */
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

    /** The name, and all below it, is about to be renamed or deleted. */
    synchronized void forget(Path name) {
        made.remove(name.toString());
        made.subMap(name + "/", name + "/" + Character.MAX_VALUE).clear();
    }
}
