package io.hintio.internal.mount;

/** A known habit of one kind of client, which decides how hintio makes up for a {@link Property} that it lacks. */
public enum Trait {
    /** Taking a lock is enough to see the bytes that other hosts have written. */
    LOCKS_REFRESH_BYTES,
    /** An open is enough to see the bytes of a file that other hosts have closed. */
    OPENS_REFRESH_BYTES,
    /** When a name is confirmed, the client asks its server even if it has cached that the name is missing. */
    RECHECKS_MISSING_NAMES,
    /** A file has the same inode number on every host. */
    SHARES_INODE_NUMBERS,
    /**
     * The client may miss another host's write that comes close in time to its own. It then keeps cached pages that
     * lack the other host's bytes, even after a close and a new open.
     */
    WRITES_HIDE_OTHERS,
    /** The client tells a file's change by its time, which two writes may share. It then keeps the first one's pages. */
    MISSES_QUICK_CHANGES,
    /** A direct write that fails makes the kernel cut the file back to the size that this host last saw. */
    FAILED_DIRECT_WRITES_TRUNCATE,
    /**
     * The client keeps a closed file open on the server for a while, and gives that handle to the next open of the
     * name, even if the name has since been given to another file.
     */
    CLOSES_LATE,
    /** While this host has a file open for writing, the client does not accept that another host has shortened it. */
    IGNORES_SHRINKING,
    /** A read that starts past the cached size fails, with any errno, if another host has written there. */
    FAILS_PAST_CACHED_SIZE,
    /**
     * If another host extends the file during a cached read across its end, the read may give its last bytes in place of
     * its first (Ceph 16, {@code Client::_read}).
     */
    MISREADS_ACROSS_THE_END,
    /** Several reads in flight on one file may hang while another host has it open for writing (Ceph 16). */
    HANGS_ON_PARALLEL_READS,
    /** A client may hang for good if two hosts at once rename a file that has several names (Ceph 16). */
    HANGS_ON_RENAMED_LINKS,
    /** The client may report success for a change of mode or owner that it does not make. */
    IGNORES_MODES,
    /** The client's own process caches names, sizes and small files for a second, out of the kernel's reach. */
    CACHES_OUTSIDE_KERNEL
}
