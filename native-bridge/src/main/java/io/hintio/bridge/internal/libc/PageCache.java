package io.hintio.bridge.internal.libc;

/** The kernel's cache of a file on a server. */
public final class PageCache {
    private static final int POSIX_FADV_DONTNEED = 4;

    private PageCache() {}

    /** Drops the cached size and the pages that this host has not changed. Blocks. */
    public static void drop(int descriptor) {
        Stat.refetch(descriptor);
        // New attributes are not enough: a client may take another host's change for its own last write.
        int errno = Libc.posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
        if (errno != 0) {
            throw Linux.failure(errno);
        }
    }
}
