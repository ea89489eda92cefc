package io.hintio.core;

import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the storage says about one file, directory or link.
 *
 * @param path the absolute path; only on storage without a mount does the file system's prefix come before it
 * @param kind what it is
 * @param size the size in bytes; for a link, the length of its target's name
 * @param modified when its content last changed
 * @param accessed when it was last read, as far as the storage keeps track
 * @param permissions the mode bits, from 0 to 07777
 * @param owner the owner's name, or number if it has no name
 * @param group the group's name, or number if it has no name
 * @param identity the same for all names of one file
 */
public record FileInfo(
        Path path,
        Kind kind,
        long size,
        Instant modified,
        Instant accessed,
        int permissions,
        String owner,
        String group,
        Identity identity) {
    /** What a name leads to. */
    public enum Kind {
        /** A regular file. */
        FILE,
        /** A directory. */
        DIRECTORY,
        /** A symbolic link. */
        LINK,
        /** A pipe, a socket or a device. */
        OTHER
    }

    /**
     * Tells files apart on one host. The storage may give a deleted file's numbers to a new file.
     *
     * @param device the number of the file system on this host
     * @param inode the number of the file within that file system
     */
    public record Identity(long device, long inode) {
        // Written out, since linking a record's own equals and hashCode would slow the start of every program.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity that && device == that.device && inode == that.inode;
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(device) + Long.hashCode(inode);
        }
    }
}
