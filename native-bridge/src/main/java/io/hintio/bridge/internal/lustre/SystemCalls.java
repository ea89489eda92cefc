package io.hintio.bridge.internal.lustre;

import io.hintio.core.spi.UnavailableException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The calls that reach Lustre's client. Each blocks, and fails with a {@code HintIOException} that has the errno. */
interface SystemCalls {
    int open(Path path, int flags, int permissions) throws UnavailableException;

    /** The argument is a direct buffer, which the call may fill. */
    void ioctl(int descriptor, long request, ByteBuffer argument);

    void close(int descriptor);
}
