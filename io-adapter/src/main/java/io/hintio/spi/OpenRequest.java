package io.hintio.spi;

import io.hintio.core.Info;
import java.nio.file.Path;
import java.util.Set;

/**
 * One open, in the terms of {@code open(2)}.
 *
 * @param path the absolute path. On mounted storage it may start with {@code /proc/self/fd}, and is then valid only
 *     until the open ends. After that it may lead to any other file.
 * @param flags how to open it
 * @param permissions the mode bits of a file that this open creates, before the umask
 * @param volume the storage that the path was last seen on
 * @param hints the value of every hint for this file, for a driver whose storage has a use for one
 */
public record OpenRequest(Path path, Set<Flag> flags, int permissions, Volume volume, Info hints) {
    /** Whether the flag is set. */
    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** A detail of an open. */
    public enum Flag {
        /** The file will be read. */
        READ,
        /** The file will be written. */
        WRITE,
        /** Create it if it is missing. */
        CREATE,
        /** Fail with {@code EEXIST} if it exists. */
        EXCLUSIVE,
        /** Empty it. */
        TRUNCATE,
        /** Bypass the page cache, or fail with {@code EINVAL}. Transfers will be aligned. */
        DIRECT,
        /** Fail with {@code ELOOP} if the last component is a symbolic link, which may lead to other storage. */
        NO_FOLLOW,
        /** No directory of the path was a symbolic link when it was last examined. */
        LINK_FREE,
        /** The file is new, and only this process will write it: it is the temporary file of one rank's replacement. */
        UNSHARED
    }
}
