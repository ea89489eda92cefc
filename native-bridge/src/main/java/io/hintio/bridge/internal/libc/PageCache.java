package io.hintio.bridge.internal.libc;

/** The kernel's cache of a file on a server. */
public final class PageCache {
    private static final int POSIX_FADV_DONTNEED = 4;

    private PageCache() {}

    /** Drops the cached size and the pages that this host has not changed. Blocks. */
    public static void drop(int descriptor) {
        Stat.fetched(descriptor);
        // Fresh attributes are not enough to drop the pages: the client may take the new time of another host's write
        // for that of its own last write.
        int errno = Libc.posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
        if (errno != 0) {
            throw Linux.failure(errno);
        }
    }
}
