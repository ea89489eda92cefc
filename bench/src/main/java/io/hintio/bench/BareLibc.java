package io.hintio.bench;

import com.sun.jna.Native;

/** The C library with nothing around it, for the floors. Java 17 reaches it only through such a library as JNA. */
final class BareLibc {
    static final int READ_ONLY = 0;
    static final int CREATE_EMPTY = 01101;
    static final int WORKING_DIRECTORY = -100;
    static final int BASIC_STATS = 0x7ff;

    static {
        Native.register(BareLibc.class, "c");
    }

    private BareLibc() {}

    /** Gives a call's result, unless that is a failure. */
    static int checked(long result) {
        if (result < 0) {
            throw new IllegalStateException("a call failed with errno " + Native.getLastError());
        }
        return (int) result;
    }

    static native int open(String path, int flags, int mode);

    static native long read(int descriptor, byte[] bytes, long count);

    static native long write(int descriptor, byte[] bytes, long count);

    static native int close(int descriptor);

    static native int statx(int directory, String path, int flags, int mask, byte[] result);

    static native int rename(String from, String to);

    static native int unlink(String path);
}
