package io.hintio.bridge.internal.libc;

/** As {@link Libc}, for the functions that many programs never call, and so need not bind. */
public final class MoreLibc {
    static {
        Binding.toLibc(MoreLibc.class);
    }

    private MoreLibc() {}

    public static native long read(int descriptor, long address, long length);

    public static native long write(int descriptor, long address, long length);

    public static native int fallocate(int descriptor, int mode, long offset, long length);

    public static native int fcntl(int descriptor, int command, long argument);

    public static native long mmap(long address, long length, int protection, int flags, int descriptor, long offset);

    public static native int munmap(long address, long length);

    /** Gives the address of the text. */
    public static native long strerror(int errno);

    /** For the calls of asynchronous I/O. */
    public static native long syscall(long number, long a, long b, long c, long d, long e);

    /** For {@code preadv2}. */
    public static native long syscall(
            long number, long descriptor, long[] vectors, long count, long offset, long highOffset, long flags);

    /** For {@code fstatat}. */
    public static native long syscall(long number, long directory, byte[] path, long[] result, long flags);

    /** For {@code io_uring_register}. */
    public static native long syscall(long number, long ring, long operation, long[] arguments, long count);
}
