package io.hintio.bridge.internal.cephfs;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A mounted client of the library. Any thread may use it, through {@link Connection}. */
final class Client {
    /** The library's {@code ceph_mount_info}. */
    final long mount;

    /** The library's {@code UserPerm}. */
    final long caller;

    /** What {@code cephfs:/} stands for. */
    final Inode root;

    final Accounts accounts = new Accounts();
    final EntryLocks entries = new EntryLocks();

    /** The directories below which no link is followed, each with its path without links. */
    final Map<Path, String> refusingLinks = new ConcurrentHashMap<>();

    /**
     * Set if the client was evicted during a rename. A look-up could then wait for ever on a mark that the rename left
     * behind; see {@code Inode.endRenaming}.
     */
    volatile boolean mayHoldRenameMarks;

    private final Credentials credentials;

    /** Blocks. */
    Client(long mount, Credentials credentials) {
        this.mount = mount;
        this.caller = credentials.pointer();
        this.credentials = credentials;
        long[] inode = new long[1];
        Statx found = new Statx();
        Results.check(LibCephFs.ceph_ll_walk(mount, CStrings.ofName("/"), inode, found.bytes, Statx.KIND, 0, caller));
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(ErrorClass.CONFIGURATION, "HINTIO_CEPHFS_ROOT does not name a directory");
        }
        this.root = new Inode(this, inode[0], found);
    }

    /** Sends the bytes, sizes and attributes that only this process has. Blocks. */
    void sendAll() {
        Results.check(LibCephFs.ceph_sync_fs(mount));
    }

    /** Sends what is unsent, and ends the library's threads even if that fails. Blocks. */
    void disconnect() {
        int sent = LibCephFs.ceph_sync_fs(mount);
        // An eviction drops unsent attributes without an error. It does make a later call fail, so one is made here to
        // find out.
        int reached = root.refresh(Statx.MODE);
        root.close();
        LibCephFs.ceph_shutdown(mount);
        credentials.free();
        Results.check(Math.min(sent, reached));
    }
}
