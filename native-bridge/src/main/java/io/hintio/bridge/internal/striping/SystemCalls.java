package io.hintio.bridge.internal.striping;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;

/** The calls that reach a file system's client. Each blocks, and fails with a {@code HintIOException} that has the errno. */
public interface SystemCalls {
    int open(Path path, int flags, int permissions);

    /** The argument is a direct buffer, which the call may fill. */
    void ioctl(int descriptor, long request, ByteBuffer argument);

    /** An extended attribute; empty if the file does not have it. */
    Optional<byte[]> getAttribute(Path path, String name);

    void setAttribute(int descriptor, String name, byte[] value);

    void close(int descriptor);

    /** The size of a page of memory. Never fails. */
    int pageBytes();
}
