package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.Results.check;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A reference that keeps an inode in the library's cache until it is closed. Its methods block.
 *
 * @param attributes as they were when it was found
 */
record Inode(Client client, long pointer, Statx attributes) implements AutoCloseable {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_TARGET_BYTES = 4096;

    FileInfo.Kind kind() {
        return attributes.kind();
    }

    boolean isSameAs(@Nullable Inode other) {
        return other != null && other.pointer == pointer;
    }

    /** An entry of this directory, or null if it has none of that name. {@code want} is one of {@link Statx}'s sets. */
    @Nullable
    Inode find(String name, int want) {
        if (client.mayHoldRenameMarks) {
            throw Results.failure(Results.EVICTED);
        }
        long[] inode = new long[1];
        Statx found = new Statx();
        int result = client.entries.using(
                this,
                name,
                () -> LibCephFs.ceph_ll_lookup(
                        client.mount, pointer, entry(name), inode, found.bytes, want, 0, client.caller));
        if (Results.is(result, Errno.ENOENT)) {
            return null;
        }
        check(result);
        Inode entry = new Inode(client, inode[0], found);
        // For "." the library gives whatever attributes it has cached, so they are refreshed.
        result = name.equals(".") ? entry.refresh(want) : 0;
        if (result < 0) {
            entry.close();
            throw Results.failure(result);
        }
        return entry;
    }

    /** Brings these of its attributes up to date, and gives the library's result. */
    int refresh(int want) {
        return LibCephFs.ceph_ll_getattr(client.mount, pointer, attributes.bytes, want, 0, client.caller);
    }

    /** As {@link #find}, for an entry that must be there. */
    Inode get(String name, int want) {
        return required(find(name, want));
    }

    static Inode required(@Nullable Inode found) {
        if (found == null) {
            throw new HintIOException(Errno.ENOENT);
        }
        return found;
    }

    String readLink() {
        byte[] target = new byte[MAX_TARGET_BYTES + 1];
        check(LibCephFs.ceph_ll_readlink(client.mount, pointer, target, MAX_TARGET_BYTES, client.caller));
        return CStrings.toName(target, 0);
    }

    /** Waits for the server. The library would keep the change to itself for some seconds, and a kill would lose it. */
    void set(Statx values, int which) {
        check(LibCephFs.ceph_ll_setattr(client.mount, pointer, values.bytes, which, client.caller));
        sync();
    }

    void createDirectory(String name, int permissions) {
        long[] made = new long[1];
        create(
                name,
                () -> LibCephFs.ceph_ll_mkdir(
                        client.mount,
                        pointer,
                        entry(name),
                        permissions,
                        made,
                        new Statx().bytes,
                        Statx.KIND,
                        0,
                        client.caller));
        LibCephFs.ceph_ll_put(client.mount, made[0]);
    }

    void createSymbolicLink(String name, String target) {
        if (target.isEmpty() || target.length() >= MAX_TARGET_BYTES) {
            throw new HintIOException(target.isEmpty() ? Errno.ENOENT : Errno.ENAMETOOLONG);
        }
        long[] made = new long[1];
        create(
                name,
                () -> LibCephFs.ceph_ll_symlink(
                        client.mount,
                        pointer,
                        entry(name),
                        CStrings.ofName(target),
                        made,
                        new Statx().bytes,
                        Statx.KIND,
                        0,
                        client.caller));
        LibCephFs.ceph_ll_put(client.mount, made[0]);
    }

    void createLink(String name, Inode existing) {
        create(name, () -> LibCephFs.ceph_ll_link(client.mount, existing.pointer, pointer, entry(name), client.caller));
    }

    /**
     * Makes the library's call only if the name is free. Ceph 20 would follow a dangling link of that name and create
     * its target, even above the root. And every version checks permissions and quotas first, where a kernel reports
     * {@code EEXIST}.
     */
    private void create(String name, IntSupplier call) {
        check(client.entries.using(this, name, () -> {
            try (Inode taken = find(name, Statx.KIND)) {
                return taken == null ? call.getAsInt() : -Errno.EEXIST.number();
            }
        }));
    }

    void deleteFile(String name) {
        check(client.entries.using(
                this, name, () -> LibCephFs.ceph_ll_unlink(client.mount, pointer, entry(name), client.caller)));
    }

    void deleteDirectory(String name) {
        check(client.entries.using(
                this, name, () -> LibCephFs.ceph_ll_rmdir(client.mount, pointer, entry(name), client.caller)));
    }

    void rename(String name, Inode newDirectory, String newName) {
        check(client.entries.using(this, name, newDirectory, newName, () -> {
            int result = LibCephFs.ceph_ll_rename(
                    client.mount, pointer, entry(name), newDirectory.pointer, entry(newName), client.caller);
            if (result < 0) {
                newDirectory.endRenaming(newName);
            }
            return result;
        }));
    }

    /** Renames an entry within this directory, unless either name is a directory's. Returns whether it has. */
    boolean renameFile(String name, String newName) {
        return client.entries.using(this, name, this, newName, () -> {
                    try (Inode source = get(name, Statx.KIND);
                            Inode replaced = find(newName, Statx.KIND)) {
                        if (source.kind() == FileInfo.Kind.DIRECTORY
                                || (replaced != null && replaced.kind() == FileInfo.Kind.DIRECTORY)) {
                            return 0;
                        }
                        if (!source.isSameAs(replaced)) {
                            rename(name, this, newName);
                        }
                        return 1;
                    }
                })
                == 1;
    }

    /**
     * Cleans up after a failed rename. The library marks a rename's target, and fails to clear the mark if it then
     * finds that the source is missing. Every look-up of the target would then wait for ever.
     *
     * <p>A rename that reaches the server does clear the mark. So this sends one that can never succeed: that of the
     * directory into itself. It is sent as root, because otherwise the library's permission checks would look the name
     * up and hang.
     */
    private void endRenaming(String name) {
        long root = LibCephFs.ceph_userperm_new(0, 0, 0, 0);
        int result = LibCephFs.ceph_ll_rename(client.mount, pointer, entry("."), pointer, entry(name), root);
        LibCephFs.ceph_userperm_destroy(root);
        if (result == Results.EVICTED) {
            client.mayHoldRenameMarks = true;
        }
    }

    /** Waits until the server has made this client's changes to it durable. */
    void sync() {
        check(LibCephFs.ceph_ll_sync_inode(client.mount, pointer, 0));
        // An eviction ends that wait without an error. But it also revokes the client's capabilities, so this refresh
        // has to ask the server, and fails.
        check(refresh(Statx.ALL));
    }

    /** The name as a C string. Its length is checked here, since not every call of the library does that. */
    private static byte[] entry(String name) {
        if (name.length() > MAX_NAME_BYTES) {
            throw new HintIOException(Errno.ENAMETOOLONG);
        }
        return CStrings.ofName(name);
    }

    @Override
    public void close() {
        LibCephFs.ceph_ll_put(client.mount, pointer);
    }
}
