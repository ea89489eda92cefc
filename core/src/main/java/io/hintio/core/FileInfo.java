package io.hintio.core;

import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one file, directory or link, as the storage reported them at one moment.
 *
 * @param path the absolute path. On storage that the kernel has not mounted, it starts with the file system's prefix,
 *     as in {@code cephfs:/dir/file}.
 * @param kind whether it is a file, a directory, a link or something else
 * @param size the size in bytes; for a link, the length of its target's name
 * @param modified when its content last changed
 * @param accessed when it was last read, as far as the storage keeps track
 * @param permissions the mode bits, from 0 to 07777
 * @param owner the owner's name, or number if it has no name
 * @param group the group's name, or number if it has no name
 * @param identity its device and inode number, which are the same for all names of one file
 * @param links how many names it has, or 0 if the driver cannot tell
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
        Identity identity,
        int links) {
    /** The type of a directory entry. */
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
     * Identifies a file on one host: two names lead to the same file if their identities are equal. Do not keep one for
     * long, since the storage may reuse a deleted file's numbers.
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
