package io.hintio.bridge.internal.lustre;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.spi.UnavailableException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The real calls. Native code is loaded by the first open. */
final class LibcCalls implements SystemCalls {
    @Override
    public int open(Path path, int flags, int permissions) throws UnavailableException {
        Linux.require();
        return (int) Linux.check(Libc.open(Linux.cString(path), flags, permissions));
    }

    @Override
    public void ioctl(int descriptor, long request, ByteBuffer argument) {
        Linux.check(Mapping.ioctl(descriptor, request, argument));
    }

    @Override
    public void close(int descriptor) {
        // No data went through this descriptor, so a failure loses nothing.
        Libc.close(descriptor);
    }

    private static final class Mapping {
        static {
            Native.register(Mapping.class, Platform.C_LIBRARY_NAME);
        }

        static native int ioctl(int descriptor, long request, ByteBuffer argument);
    }
}
