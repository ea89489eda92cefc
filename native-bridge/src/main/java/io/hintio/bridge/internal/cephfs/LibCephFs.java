package io.hintio.bridge.internal.cephfs;

import java.nio.ByteBuffer;

/**
 * The functions of {@code cephfs/libcephfs.h}, which {@link Library#load} binds. Each may block, and reports a failure
 * as a negative errno. A {@code long} that is no size or offset is a pointer, and an array of one is a result.
 */
@SuppressWarnings("checkstyle:MethodName") // the names are Ceph's
final class LibCephFs {
    private LibCephFs() {}

    static native int ceph_create(long[] mount, byte[] user);

    static native int ceph_conf_read_file(long mount, byte[] paths);

    static native int ceph_conf_set(long mount, byte[] option, byte[] value);

    static native int ceph_conf_get(long mount, byte[] option, byte[] value, long capacity);

    static native long ceph_userperm_new(int user, int group, int groupCount, long groups);

    static native void ceph_userperm_destroy(long credentials);

    static native int ceph_init(long mount);

    static native int ceph_mount_perms_set(long mount, long credentials);

    /** Takes a {@code struct ceph_client_callback_args}. */
    static native void ceph_ll_register_callbacks(long mount, long[] callbacks);

    static native int ceph_mount(long mount, byte[] root);

    static native int ceph_sync_fs(long mount);

    /** Unmounts, if mounted, and frees the handle. */
    static native void ceph_shutdown(long mount);

    // Open files use descriptors and not the low-level handles, because ceph_fsync reports a failed write-back and
    // ceph_ll_fsync does not.

    static native int ceph_open(long mount, byte[] path, int flags, int mode);

    static native int ceph_close(long mount, int descriptor);

    static native int ceph_read(long mount, int descriptor, ByteBuffer target, long length, long offset);

    static native int ceph_write(long mount, int descriptor, ByteBuffer source, long length, long offset);

    static native int ceph_ftruncate(long mount, int descriptor, long size);

    static native int ceph_fsync(long mount, int descriptor, int dataOnly);

    static native int ceph_fstatx(long mount, int descriptor, byte[] statx, int want, int flags);

    static native int ceph_fchmod(long mount, int descriptor, int mode);

    static native int ceph_fsetxattr(long mount, int descriptor, byte[] name, byte[] value, long length, int flags);

    static native int ceph_get_file_layout(
            long mount, int descriptor, int[] unit, int[] count, int[] objectSize, int[] pool);

    static native int ceph_get_path_layout(
            long mount, byte[] path, int[] unit, int[] count, int[] objectSize, int[] pool);

    static native int ceph_get_pool_name(long mount, int pool, byte[] name, long capacity);

    // Calls about names and byte-range locks use the low-level API, which works on inodes. Each inode that a call gives
    // must be released with ceph_ll_put.

    static native int ceph_ll_walk(
            long mount, byte[] path, long[] inode, byte[] statx, int want, int flags, long credentials);

    static native int ceph_ll_lookup(
            long mount, long parent, byte[] name, long[] inode, byte[] statx, int want, int flags, long credentials);

    /** Both architectures pass the structure {@code vinodeno_t} as its two members. */
    static native int ceph_ll_lookup_vino(long mount, long number, long snapshot, long[] inode);

    static native int ceph_ll_put(long mount, long inode);

    static native int ceph_ll_getattr(long mount, long inode, byte[] statx, int want, int flags, long credentials);

    /** It overwrites the attributes that it is given. */
    static native int ceph_ll_setattr(long mount, long inode, byte[] statx, int mask, long credentials);

    static native int ceph_ll_listxattr(
            long mount, long inode, byte[] names, long capacity, long[] length, long credentials);

    static native int ceph_ll_getxattr(
            long mount, long inode, byte[] name, byte[] value, long capacity, long credentials);

    static native int ceph_ll_setxattr(
            long mount, long inode, byte[] name, byte[] value, long length, int flags, long credentials);

    static native int ceph_ll_removexattr(long mount, long inode, byte[] name, long credentials);

    static native int ceph_ll_readlink(long mount, long inode, byte[] target, long capacity, long credentials);

    static native int ceph_ll_mkdir(
            long mount,
            long parent,
            byte[] name,
            int mode,
            long[] inode,
            byte[] statx,
            int want,
            int flags,
            long credentials);

    static native int ceph_ll_symlink(
            long mount,
            long parent,
            byte[] name,
            byte[] target,
            long[] inode,
            byte[] statx,
            int want,
            int flags,
            long credentials);

    static native int ceph_ll_link(long mount, long inode, long parent, byte[] name, long credentials);

    static native int ceph_ll_unlink(long mount, long parent, byte[] name, long credentials);

    static native int ceph_ll_rmdir(long mount, long parent, byte[] name, long credentials);

    static native int ceph_ll_rename(
            long mount, long parent, byte[] name, long newParent, byte[] newName, long credentials);

    static native int ceph_ll_sync_inode(long mount, long inode, int dataOnly);

    static native int ceph_ll_open(long mount, long inode, int flags, long[] handle, long credentials);

    static native int ceph_ll_close(long mount, long handle);

    static native int ceph_ll_setlk(long mount, long handle, long[] flock, long owner, int wait);

    static native int ceph_ll_opendir(long mount, long inode, long[] stream, long credentials);

    static native int ceph_ll_releasedir(long mount, long stream);

    /** Gives 1 for an entry and 0 at the end. */
    static native int ceph_readdirplus_r(
            long mount, long stream, byte[] dirent, byte[] statx, int want, int flags, long[] inode);

    static native int ceph_readdir_r(long mount, long stream, byte[] dirent);
}
