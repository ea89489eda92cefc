package io.hintio.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathExistsException;
import org.apache.hadoop.fs.PathIOException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.functional.FutureIO;

/**
 * Hadoop's {@code FileUtil.copy} within one file system, for names that may hold a colon. It refuses to copy a file onto
 * itself under any name, where Hadoop would empty it. A move keeps who may use each entry, where Hadoop would give it the
 * default mode.
 */
final class Copying {
    private static final FsPermission PRIVATE_FILE = new FsPermission((short) 0600);
    private static final FsPermission PRIVATE_DIRECTORY = new FsPermission((short) 0700);

    private final FileSystem fs;
    private final RawHintFileSystem raw;
    private final Checksums ofCopies;
    private final boolean overwrite;

    /** The source is read through {@code fs}, which is either {@code raw} itself or the file system that wraps it. */
    Copying(FileSystem fs, RawHintFileSystem raw, Checksums ofCopies, boolean overwrite) {
        this.ofCopies = ofCopies;
        this.fs = fs;
        this.raw = raw;
        this.overwrite = overwrite;
    }

    /** Copies a file or tree to the target, or into it if it is a directory. */
    void copy(Path source, Path target, boolean deleteSource) throws IOException {
        FileStatus from = fs.getFileStatus(source);
        Path to = isDirectory(target) ? OddNames.child(target, from.getPath().getName()) : target;
        if (!overwrite && fs.exists(to)) {
            throw new PathExistsException(to.toString());
        }
        copyTree(from, to, deleteSource);
        if (deleteSource && !fs.delete(source, true)) {
            throw new PathIOException(source.toString(), "was copied but cannot be removed");
        }
    }

    /** Several sources go into a directory. As in Hadoop, one that fails does not stop the rest. */
    void copyAll(Path[] sources, Path target, boolean deleteSources) throws IOException {
        if (sources.length != 1 && !isDirectory(target)) {
            throw new IOException("copying multiple files, but last argument `" + target + "' is not a directory");
        }
        IOException first = null;
        for (Path source : sources) {
            try {
                copy(source, target, deleteSources);
            } catch (IOException failure) {
                if (first == null) {
                    first = failure;
                } else {
                    first.addSuppressed(failure);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    private void copyTree(FileStatus from, Path to, boolean moving) throws IOException {
        if (raw.leadsInto(to, from.getPath())) {
            throw new IOException("Cannot copy " + from.getPath() + " onto or into itself: " + to);
        }
        if (!from.isDirectory()) {
            copyFile(from.getPath(), to, moving);
            return;
        }
        boolean takesAccess = moving && !isDirectory(to);
        if (!(takesAccess ? fs.mkdirs(to, PRIVATE_DIRECTORY) : fs.mkdirs(to))) {
            throw new PathIOException(to.toString(), "cannot make this directory");
        }
        for (FileStatus child : fs.listStatus(from.getPath())) {
            copyTree(child, OddNames.child(to, child.getPath().getName()), moving);
        }
        if (takesAccess) {
            raw.keepAccess(from.getPath(), to);
        }
    }

    private void copyFile(Path from, Path to, boolean moving) throws IOException {
        // A descriptor that was kept open may be that of a file which has since been replaced.
        try (InputStream in = FutureIO.awaitFuture(fs.openFile(from)
                        .opt(CallerHints.PREFIX + "hintio_keep_open", "0")
                        .build());
                OutputStream out =
                        raw.write(to, Creation.of(moving ? PRIVATE_FILE : null, overwrite, true), ofCopies)) {
            in.transferTo(out);
        }
        if (moving) {
            raw.keepAccess(from, to);
        }
    }

    private boolean isDirectory(Path path) throws IOException {
        return fs.exists(path) && fs.getFileStatus(path).isDirectory();
    }
}
