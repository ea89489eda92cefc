package io.hintio.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathExistsException;
import org.apache.hadoop.fs.PathIOException;

/** Hadoop's {@code FileUtil.copy} within one file system, for names that may hold a colon. */
final class Copying {
    private Copying() {}

    /** Copies a file or tree to the target, or into it if it is a directory, and gives the copy's name. */
    static Path copy(FileSystem fs, Path source, Path target, boolean overwrite) throws IOException {
        FileStatus from = fs.getFileStatus(source);
        Path to = fs.makeQualified(
                isDirectory(fs, target) ? Names.child(target, from.getPath().getName()) : target);
        for (Path above = to; above != null; above = above.getParent()) {
            if (above.equals(from.getPath())) {
                throw new PathIOException(source.toString(), "cannot be copied to or into itself");
            }
        }
        if (!overwrite && fs.exists(to)) {
            throw new PathExistsException(to.toString());
        }
        copyTree(fs, from, to);
        return to;
    }

    static void removeSource(FileSystem fs, Path source) throws IOException {
        if (!fs.delete(source, true)) {
            throw new PathIOException(source.toString(), "was copied but cannot be removed");
        }
    }

    private static void copyTree(FileSystem fs, FileStatus from, Path to) throws IOException {
        if (!from.isDirectory()) {
            try (InputStream in = fs.open(from.getPath());
                    OutputStream out = fs.create(to, true)) {
                in.transferTo(out);
            }
            return;
        }
        if (!fs.mkdirs(to)) {
            throw new PathIOException(to.toString(), "cannot make this directory");
        }
        for (FileStatus child : fs.listStatus(from.getPath())) {
            copyTree(fs, child, Names.child(to, child.getPath().getName()));
        }
    }

    private static boolean isDirectory(FileSystem fs, Path path) throws IOException {
        return fs.exists(path) && fs.getFileStatus(path).isDirectory();
    }
}
