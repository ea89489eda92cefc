package io.hintio.hadoop.internal.commit;

import io.hintio.BlockingNames;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/** What the committer needs of hintio's file system. Its calls may also throw a {@link HintIOException}. */
public interface Store {
    /** The raw file system of hintio. */
    interface Source {
        /** The committer's view of it. */
        Store store();
    }

    /** The instance that makes the calls. */
    HintIO io() throws IOException;

    /** The calls about names. */
    BlockingNames names() throws IOException;

    /** The name that {@link #names} knows a path by. */
    Path local(org.apache.hadoop.fs.Path path) throws IOException;

    /** Makes a directory and its parents with Hadoop's mode. Returns false if it was there. */
    boolean makeDirectory(Path directory) throws IOException;

    /** Whether {@link #makeDirectory} is remembered to have made it. It may have been removed since. */
    boolean hasMade(Path directory);

    /** Copies a file to another mount, so that nobody sees a part of it. */
    void copy(Path from, Path to) throws IOException;

    /** Reads a small file of the committer's own. */
    byte[] read(Path file) throws IOException;

    /** Writes a small file of the committer's own, with no checksum. Its directory must exist. */
    void write(Path file, byte[] bytes) throws IOException;

    /** The name of the file system's type, as in {@link io.hintio.core.Hints#fileSystem}. */
    String typeOf(Path directory) throws IOException;

    /** Examines a name without following a link. Unlike {@link FileSystem#exists}, it hides no failure. */
    default @Nullable FileInfo find(Path name) throws IOException {
        try {
            return names().lstat(name);
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR)) {
                return null;
            }
            throw failure;
        }
    }

    /** Whether anything has the name. */
    default boolean has(Path name) throws IOException {
        return find(name) != null;
    }
}
