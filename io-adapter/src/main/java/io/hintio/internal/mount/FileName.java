package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A name as a caller gave it. A string may start with any file system's prefix. A path may start only with the prefix
 * of a file system that is not mounted, and may hold bytes that are not valid text in this JVM's locale.
 *
 * @param text the name in messages
 * @param path null if the name is a string
 * @param fileSystem the name of the file system that a layer above has chosen for the path; empty if none has
 */
public record FileName(String text, @Nullable Path path, String fileSystem) {
    public static FileName of(String name) {
        return new FileName(name, null, "");
    }

    public static FileName of(Path path) {
        return new FileName(path.toString(), path, "");
    }

    /** This name, now that a layer above has found the path that it stands for. */
    public FileName resolvedTo(Path found, String fileSystemName) {
        return new FileName(text, found, fileSystemName);
    }

    /** Throws {@code EISDIR} if the name ends in a slash, since a file would be made where a directory was meant. */
    public void requireFileName() {
        if (demandsDirectory()) {
            throw new HintIOException(Errno.EISDIR);
        }
    }

    /** Whether it ends in a slash, which its {@code Path} will have lost. */
    public boolean demandsDirectory() {
        return path == null && text.endsWith("/");
    }
}
