package io.hintio.bridge.internal.libc;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/**
 * The direct mappings. Each returns -1 on failure, with the cause in {@link Linux#lastError}. Check {@link
 * Linux#require} before touching this class. Variadic functions are declared with fixed integer arguments, which both
 * architectures pass alike.
 */
@SuppressWarnings("checkstyle:MethodName") // the names are libc's
public final class Libc {
    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    public static native int open(byte[] path, int flags, int mode);

    public static native int close(int descriptor);

    public static native long pread(int descriptor, long address, long length, long offset);

    public static native long pwrite(int descriptor, long address, long length, long offset);

    public static native long read(int descriptor, long address, long length);

    public static native long write(int descriptor, long address, long length);

    public static native long lseek(int descriptor, long offset, int whence);

    public static native int poll(long descriptors, long count, int timeoutMillis);

    public static native int fsync(int descriptor);

    public static native int ftruncate(int descriptor, long size);

    public static native int fallocate(int descriptor, int mode, long offset, long length);

    /** Returns the errno itself, not -1. */
    public static native int posix_fadvise(int descriptor, long offset, long length, int advice);

    public static native int fcntl(int descriptor, int command, long argument);

    public static native int statfs(byte[] path, long address);

    public static native int unlink(byte[] path);

    public static native int rmdir(byte[] path);

    public static native int utimensat(int directory, byte[] path, long[] times, int flags);

    public static native long llistxattr(byte[] path, byte[] names, long capacity);

    public static native long lgetxattr(byte[] path, byte[] name, byte[] value, long capacity);

    public static native int lsetxattr(byte[] path, byte[] name, byte[] value, long length, int flags);

    public static native int lremovexattr(byte[] path, byte[] name);

    /** For calls that older C libraries have no function for. */
    public static native long syscall(long number, long a, long b, long c, long d, long e, long f);

    /** The same for {@code statx}. */
    public static native long syscall(long number, long directory, byte[] path, long flags, long mask, long address);

    /** The same for {@code renameat2}. */
    public static native long syscall(
            long number, long fromDirectory, byte[] from, long toDirectory, byte[] to, long flags);

    /** The same with two arguments, since each costs JNA time. */
    public static native long syscall(long number, long a, long b);
}
