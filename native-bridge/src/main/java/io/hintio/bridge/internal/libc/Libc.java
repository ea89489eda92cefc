package io.hintio.bridge.internal.libc;

import java.nio.ByteBuffer;

/**
 * The functions that most programs need. Each returns -1 on failure, with the cause in {@link Linux#lastError}. Check
 * {@link Linux#require} before touching this class. Variadic functions are declared with fixed arguments, which both
 * architectures pass alike. A small structure is an array of longs, which JNA copies in and out; both architectures are
 * little-endian.
 */
@SuppressWarnings("checkstyle:MethodName") // the names are libc's
public final class Libc {
    static {
        Binding.toLibc(Libc.class);
    }

    private Libc() {}

    public static native int open(byte[] path, int flags, int mode);

    public static native int close(int descriptor);

    public static native long pread(int descriptor, ByteBuffer direct, long length, long offset);

    public static native long pwrite(int descriptor, ByteBuffer direct, long length, long offset);

    public static native long lseek(int descriptor, long offset, int whence);

    public static native int poll(long[] descriptors, long count, int timeoutMillis);

    public static native int fsync(int descriptor);

    public static native int ftruncate(int descriptor, long size);

    /** Returns the errno itself, not -1. */
    public static native int posix_fadvise(int descriptor, long offset, long length, int advice);

    public static native int fcntl(int descriptor, int command, long[] flock);

    public static native int statfs(byte[] path, long[] result);

    /** For {@code fstat}, {@code io_setup} and {@code io_uring_setup}, which some C libraries have no function for. */
    public static native long syscall(long number, long argument, long[] structure);

    /** The same for {@code statx}. */
    public static native long syscall(long number, long directory, byte[] path, long flags, long mask, long[] result);
}
