package io.hintio.internal.runtime;

import java.nio.file.Path;

/**
 * A reference to a file or a directory that does not open it on its server. Until the pin is closed, {@link #path}
 * leads to that same file, even if another program renames it or puts a link in its place.
 */
public interface Pin extends AutoCloseable {
    /** What the last component of the name must be. */
    enum Kind {
        /** A directory, or a link that leads to one. */
        DIRECTORY_OR_LINK,
        /** A directory. A link fails with {@code ENOTDIR}. */
        DIRECTORY,
        /** Anything but a link, which fails with {@code ELOOP}. */
        NO_LINK
    }

    /** A path to the pinned file. Do not use it after the close, when it may lead to any other file. */
    Path path();

    @Override
    void close();
}
