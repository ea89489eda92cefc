package io.hintio.hadoop;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.PathIOException;

/**
 * Removes the {@code .crc} file that stock Hadoop left beside a file, before the file's content changes. Otherwise
 * stock Hadoop would check the new content against the old checksum, and refuse the file.
 */
final class Checksums {
    /** Hadoop's committers give each task attempt a directory of this name, which nobody else writes in. */
    private static final String OF_A_TASK = "/_temporary/attempt_";

    /** Hadoop's committers delete this directory when the job ends, so a checksum that is left in it does no harm. */
    private static final String OF_A_JOB = "/_temporary/";

    private final Storage storage;
    private final boolean kept;

    private Checksums(Storage storage, boolean kept) {
        this.storage = storage;
        this.kept = kept;
    }

    static Checksums removedIn(Storage storage) {
        return new Checksums(storage, false);
    }

    /** For the raw file system, to which a {@code .crc} file is a file like any other. */
    static Checksums keptIn(Storage storage) {
        return new Checksums(storage, true);
    }

    /** Whether only one task attempt writes in the file's directory. */
    static boolean belongsToOneTask(Path file) {
        return file.toString().contains(OF_A_TASK);
    }

    /** Removes the checksum of a file whose content changes, or that has been deleted or renamed. */
    void outdate(Path file) throws IOException {
        if (kept) {
            return;
        }
        Path checksum = of(file);
        HintIOException failure = Failures.attempt(() -> storage.names().delete(checksum));
        if (failure == null || Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ENAMETOOLONG, Errno.EISDIR)) {
            return;
        }
        if (storage.findName(checksum) != null) {
            throw new PathIOException(checksum.toString(), "cannot remove this outdated checksum file", failure);
        }
    }

    /**
     * Removes the target's checksum before a rename. It keeps the checksum if the rename cannot replace the target, as
     * when the source is missing.
     */
    void beforeRename(Path source, Path target, boolean mayReplace) throws IOException {
        boolean concerned = !kept && !source.equals(target) && !source.equals(of(target));
        if (concerned
                && storage.findName(of(target)) != null
                && storage.findName(source) != null
                && (mayReplace || storage.findName(target) == null)) {
            outdate(target);
        }
    }

    void afterRename(Path source, Path target) throws IOException {
        if (!source.equals(target)
                && !target.equals(of(source))
                && !source.toString().contains(OF_A_JOB)) {
            outdate(source);
        }
    }

    private static Path of(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".crc");
    }
}
