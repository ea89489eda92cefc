package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.spi.OpenRequest;
import java.nio.file.Path;

/**
 * A second descriptor, whose reads go around the cache in {@code ceph-fuse}'s own process. No call drops that cache,
 * and with Ceph 16 it can be stale: read-ahead fills it after the client has given up the right to cache ({@code
 * Client::_read_async}). Only a file that was opened with {@code O_DIRECT} is exempt, and on FUSE that needs no
 * alignment.
 */
final class UncachedReads {
    private final int original;
    private int number = -1;

    UncachedReads(int original) {
        this.original = original;
    }

    static boolean areNeededAfterRefresh(OpenRequest request) {
        return request.volume().mountType().equals("fuse.ceph-fuse") && !request.has(OpenRequest.Flag.DIRECT);
    }

    /** Opens it at the first call, so that a file which is only written costs nothing more. Blocks. */
    synchronized int descriptor() {
        if (number < 0) {
            byte[] sameFile = Linux.cString(Path.of("/proc/self/fd", Integer.toString(original)));
            number = (int) Linux.check(Libc.open(sameFile, Linux.O_RDONLY | Linux.O_DIRECT | Linux.O_CLOEXEC, 0));
        }
        return number;
    }

    synchronized void close() {
        if (number >= 0) {
            Libc.close(number);
        }
    }
}
