package io.hintio.core;

import java.util.EnumSet;
import java.util.Set;

/** How a file is opened. Give exactly one of {@link #READ}, {@link #WRITE} and {@link #READ_WRITE}. */
public enum Mode implements Modes {
    /** Reading only ({@code MPI_MODE_RDONLY}). */
    READ,
    /** Writing only ({@code MPI_MODE_WRONLY}). */
    WRITE,
    /** Reading and writing ({@code MPI_MODE_RDWR}). */
    READ_WRITE,
    /** Creates the file if it is missing. Never truncates. */
    CREATE,
    /** With {@link #CREATE}, fails if the file exists ({@code MPI_MODE_EXCL}). With {@link #REPLACE}, the close publishes the
     * file only if the name is still free, and of several hosts that try, exactly one succeeds. */
    EXCLUSIVE,
    /** Starts the file pointers at the end of the file. Offsets that a call names are not affected. */
    APPEND,
    /** Removes the file when it is closed. */
    DELETE_ON_CLOSE,
    /** Promises that nobody outside the opening group has the file open, which allows cheaper writes. */
    UNIQUE_OPEN,
    /** Promises front-to-back access; seeking and the individual file pointer are refused. */
    SEQUENTIAL,
    /** Empties the file at open. */
    TRUNCATE,
    /**
     * Writes a temporary sibling that takes the file's place, durably, on a successful close. Anything else
     * leaves the old file as it was. Follows symbolic links, and keeps the old file's owner, group, mode, ACL
     * and extended attributes, or else admits fewer users. A target that is not a regular file is written in place.
     */
    REPLACE,
    /** Fails with {@code ELOOP} if the name itself is a symbolic link. Links among its directories are followed. */
    NO_FOLLOW,
    /**
     * With {@link #REPLACE}, makes the file as if its name were free. It takes nothing over from the old file, and
     * replaces even one that is write-protected, as a rename does.
     */
    FRESH;

    @Override
    public Set<Mode> toSet() {
        return EnumSet.of(this);
    }
}
