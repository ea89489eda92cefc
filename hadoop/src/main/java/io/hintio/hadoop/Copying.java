package io.hintio.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathExistsException;
import org.apache.hadoop.fs.PathIOException;

/**
 * Hadoop's {@code FileUtil.copy} within one file system, for names that may hold a colon. It refuses to copy a file onto
 * itself under any name, where Hadoop would empty it.
 */
final class Copying {
    private final FileSystem fs;
    private final RawHintFileSystem raw;
    private final boolean overwrite;

    /** The copy goes through {@code fs}, which is either {@code raw} itself or the file system that wraps it. */
    Copying(FileSystem fs, RawHintFileSystem raw, boolean overwrite) {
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
        copyTree(from, to);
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

    private void copyTree(FileStatus from, Path to) throws IOException {
        if (raw.leadsInto(to, from.getPath())) {
            throw new IOException("Cannot copy " + from.getPath() + " onto or into itself: " + to);
        }
        if (!from.isDirectory()) {
            try (InputStream in = fs.open(from.getPath());
                    OutputStream out = fs.create(to, overwrite)) {
                in.transferTo(out);
            }
            return;
        }
        if (!fs.mkdirs(to)) {
            throw new PathIOException(to.toString(), "cannot make this directory");
        }
        for (FileStatus child : fs.listStatus(from.getPath())) {
            copyTree(child, OddNames.child(to, child.getPath().getName()));
        }
    }

    private boolean isDirectory(Path path) throws IOException {
        return fs.exists(path) && fs.getFileStatus(path).isDirectory();
    }
}
