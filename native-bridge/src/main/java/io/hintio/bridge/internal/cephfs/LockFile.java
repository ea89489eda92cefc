package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.Results.check;

import io.hintio.core.Errno;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.Optional;

/** A lock on a whole file, which the locks of other clients and of mounts honour. Its methods block. */
record LockFile(Connection connection, long handle) implements Closeable {
    private static final int F_WRLCK = 1;

    /** Creates the file if it is missing. Empty if someone else holds the lock. */
    static Optional<Closeable> tryLock(Connection connection, Path file, int permissions) {
        return connection.call(client -> {
            long handle = open(client, file, permissions);
            long[] whole = {F_WRLCK, 0, 0, ProcessHandle.current().pid()};
            // The handle's address serves as the lock's owner, so the lock excludes this client's other callers too.
            int result = LibCephFs.ceph_ll_setlk(client.mount, handle, whole, handle, 0);
            if (result >= 0) {
                return Optional.of(new LockFile(connection, handle));
            }
            LibCephFs.ceph_ll_close(client.mount, handle);
            if (!Results.is(result, Errno.EAGAIN)) {
                throw Results.failure(result);
            }
            return Optional.empty();
        });
    }

    private static long open(Client client, Path file, int permissions) {
        try (Walk walk = Walk.to(client, file)) {
            int created = Descriptor.createExclusively(client, walk, Descriptor.O_WRONLY, permissions);
            if (!Results.is(created, Errno.EEXIST)) {
                int changed = LibCephFs.ceph_fchmod(client.mount, check(created), permissions);
                LibCephFs.ceph_close(client.mount, created);
                check(changed);
            }
            try (Inode found = Inode.required(walk.find(false, Statx.KIND))) {
                long[] handle = new long[1];
                check(LibCephFs.ceph_ll_open(
                        client.mount, found.pointer(), Descriptor.O_WRONLY, handle, client.caller));
                return handle[0];
            }
        }
    }

    @Override
    public void close() {
        connection.run(client -> check(LibCephFs.ceph_ll_close(client.mount, handle)));
    }
}
