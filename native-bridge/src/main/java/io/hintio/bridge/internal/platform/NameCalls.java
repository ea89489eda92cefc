package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Binding;
import io.hintio.bridge.internal.libc.Libc;

/** As {@link Libc}, for the functions about names. */
final class NameCalls {
    static {
        Binding.toLibc(NameCalls.class);
    }

    private NameCalls() {}

    /** Binds the functions now, and not at the first call of one. */
    static void bind() {}

    static native int openat(int directory, byte[] name, int flags);

    static native int mkdirat(int directory, byte[] name, int mode);

    static native int unlinkat(int directory, byte[] name, int flags);

    static native int renameat(int fromDirectory, byte[] from, int toDirectory, byte[] to);

    static native int linkat(int fromDirectory, byte[] from, int toDirectory, byte[] to, int flags);

    static native int symlinkat(byte[] target, int directory, byte[] name);

    static native long readlinkat(int directory, byte[] name, byte[] target, long capacity);

    static native int fchownat(int directory, byte[] name, int owner, int group, int flags);

    static native int utimensat(int directory, byte[] name, long[] times, int flags);

    static native int chmod(byte[] path, int mode);

    static native int access(byte[] path, int mode);

    /** For {@code renameat2}, which older C libraries have no function for. */
    static native long syscall(long number, long fromDirectory, byte[] from, long toDirectory, byte[] to, long flags);

    /** The same for {@code openat2}. */
    static native long syscall(long number, long directory, byte[] name, long[] how, long howBytes);

    /** The same for {@code getdents64}. */
    static native long syscall(long number, long directory, byte[] entries, long capacity);
}
