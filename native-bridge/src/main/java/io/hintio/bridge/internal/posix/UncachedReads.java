package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.spi.OpenRequest;

/**
 * A second descriptor, whose reads go around the cache in {@code ceph-fuse}'s own process. No call drops that cache,
 * and with Ceph 16 it can be stale: read-ahead fills it after the client has given up the right to cache ({@code
 * Client::_read_async}). Only a file that was opened with {@code O_DIRECT} is exempt, and on FUSE that needs no
 * alignment.
 */
final class UncachedReads {
    private static final int UNOPENED = -1;

    private final Descriptor original;
    private volatile boolean meetsWriters;
    private volatile boolean wanted;

    /** Guarded by this. */
    private int number = UNOPENED;

    UncachedReads(Descriptor original) {
        this.original = original;
    }

    static boolean areNeededFor(OpenRequest request) {
        return request.volume().mountType().equals("fuse.ceph-fuse") && !request.has(OpenRequest.Flag.DIRECT);
    }

    /** Notes a sync or a lock, by which a program meets other writers. A file that is merely opened keeps its cache. */
    void noteMeeting() {
        meetsWriters = true;
    }

    void refresh() {
        if (meetsWriters) {
            wanted = true;
        }
    }

    /** Blocks. */
    int descriptorToRead() {
        return wanted ? opened() : original.number();
    }

    /** Only at the first read, so that a file which is only written costs nothing more. */
    private synchronized int opened() {
        if (number == UNOPENED) {
            int result = original.reopen(Linux.O_RDONLY | Linux.O_DIRECT);
            if (result < 0 && Linux.lastError() == Errno.EACCES.number()) {
                // An open file stays readable whatever its mode becomes.
                Logs.of(UncachedReads.class)
                        .warn(
                                "{}",
                                Printable.of(
                                        original.request().path()
                                                + " may no longer be opened for reading, so it is read through a cache that can be stale"));
                result = original.number();
            }
            number = (int) Linux.check(result);
        }
        return number;
    }

    synchronized void close() {
        if (number != UNOPENED && number != original.number()) {
            Libc.close(number);
        }
    }
}
