package io.hintio.bridge.internal.striping;

import io.hintio.bridge.internal.libc.Binding;
import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.spi.UnavailableException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The real calls. Native code is loaded by the first one, which fails with {@code UNSUPPORTED_OPERATION} without it. */
public final class LibcCalls implements SystemCalls {
    private static final int LARGEST_ATTRIBUTE = 64 << 10;

    @Override
    public int open(Path path, int flags, int permissions) {
        requireNativeCode();
        return (int) Linux.check(Libc.open(Linux.cString(path), flags, permissions));
    }

    @Override
    public void ioctl(int descriptor, long request, ByteBuffer argument) {
        Linux.check(Mapping.ioctl(descriptor, request, argument));
    }

    @Override
    public Optional<byte[]> getAttribute(Path path, String name) {
        requireNativeCode();
        byte[] value = new byte[LARGEST_ATTRIBUTE];
        long length = Mapping.getxattr(Linux.cString(path), cString(name), value, value.length);
        return length < 0 && Linux.lastError() == Errno.ENODATA.number()
                ? Optional.empty()
                : Optional.of(Arrays.copyOf(value, (int) Linux.check(length)));
    }

    @Override
    public void setAttribute(int descriptor, String name, byte[] value) {
        Linux.check(Mapping.fsetxattr(descriptor, cString(name), value, value.length, 0));
    }

    @Override
    public void close(int descriptor) {
        // No data went through this descriptor, so a failure loses nothing.
        Libc.close(descriptor);
    }

    @Override
    public int pageBytes() {
        return Page.BYTES;
    }

    private static byte[] cString(String name) {
        return (name + '\0').getBytes(StandardCharsets.US_ASCII);
    }

    private static void requireNativeCode() {
        try {
            Linux.require();
        } catch (UnavailableException missing) {
            throw new HintIOException(ErrorClass.UNSUPPORTED_OPERATION, missing.reason(), null, missing);
        }
    }

    private static final class Page {
        /** The fallback without native code. An alignment that suits the largest page size suits every smaller one. */
        private static final int LARGEST = 64 << 10;

        static final int BYTES = ask();

        private static int ask() {
            try {
                Linux.require();
                return Mapping.getpagesize();
            } catch (UnavailableException noNativeCode) {
                return LARGEST;
            }
        }
    }

    private static final class Mapping {
        static {
            Binding.toLibc(Mapping.class);
        }

        static native int ioctl(int descriptor, long request, ByteBuffer argument);

        static native long getxattr(byte[] path, byte[] name, byte[] value, long size);

        static native int fsetxattr(int descriptor, byte[] name, byte[] value, long size, int flags);

        static native int getpagesize();
    }
}
