package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Errno;

/**
 * The byte-range locks of one open file. They also exclude the locks that other clients take through a mount. The
 * library locks only through a low-level handle, not a descriptor, so one is opened for the first lock. Its methods
 * block.
 */
final class RangeLocks {
    private static final int F_RDLCK = 0;
    private static final int F_WRLCK = 1;
    private static final int F_UNLCK = 2;

    private final Descriptor file;

    /** Zero until the first lock. Guarded by this. */
    private long handle;

    RangeLocks(Descriptor file) {
        this.file = file;
    }

    boolean tryLock(Client client, long offset, long length, boolean exclusive) {
        int result = set(client, exclusive ? F_WRLCK : F_RDLCK, offset, length);
        return !Results.is(result, Errno.EAGAIN) && Results.check(result) == 0;
    }

    void unlock(Client client, long offset, long length) {
        Results.check(set(client, F_UNLCK, offset, length));
    }

    /**
     * Takes or releases a lock. The handle's address serves as the lock's owner: no two open handles share one, so the
     * lock excludes every other open.
     */
    private int set(Client client, int type, long offset, long length) {
        long own = handle(client);
        long[] flock = {type, offset, length, ProcessHandle.current().pid()};
        return LibCephFs.ceph_ll_setlk(client.mount, own, flock, own, 0);
    }

    private synchronized long handle(Client client) {
        if (handle == 0) {
            long[] inode = new long[1];
            Results.check(LibCephFs.ceph_ll_lookup_vino(
                    client.mount, file.atOpen().number(), file.atOpen().snapshot(), inode));
            long[] opened = new long[1];
            int result = LibCephFs.ceph_ll_open(client.mount, inode[0], file.access(), opened, client.caller);
            if (Results.is(result, Errno.EACCES)) {
                // The file's creator may be writing a file that has read-only permissions. A read-only handle will do,
                // since the library lets any handle take any lock.
                result = LibCephFs.ceph_ll_open(client.mount, inode[0], Descriptor.O_RDONLY, opened, client.caller);
            }
            LibCephFs.ceph_ll_put(client.mount, inode[0]);
            Results.check(result);
            handle = opened[0];
        }
        return handle;
    }

    /**
     * Closes the handle, which releases any lock that is left. Its result is ignored, since the descriptor's close
     * reports a failed write.
     */
    synchronized void close(Client client) {
        if (handle != 0) {
            LibCephFs.ceph_ll_close(client.mount, handle);
            handle = 0;
        }
    }
}
