package io.hintio.internal.runtime;

import java.nio.file.Path;

/**
 * Holds on to a file or a directory without opening it on its server. Until the close, {@link #path} leads to it,
 * whatever becomes of its name.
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

    /** After the close it may lead to any other file. */
    Path path();

    @Override
    void close();
}
