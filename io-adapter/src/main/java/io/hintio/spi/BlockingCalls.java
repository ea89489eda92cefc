package io.hintio.spi;

import java.nio.ByteBuffer;

/**
 * A file's calls for a caller that waits anyway, so that they need no hop to an event loop and back. Any threads may
 * make them, side by side, but never an event loop. An interrupt must not end a call or close the file. A failure is a
 * {@code HintIOException} with the errno.
 */
public interface BlockingCalls {
    /** As {@link DriverFile#read}. */
    long read(long offset, ByteBuffer target);

    /** As {@link DriverFile#write}. */
    long write(long offset, ByteBuffer source);

    /** As {@link DriverFile#size}. */
    long size();

    /** As {@link DriverFile#close}, and in its place. */
    void close();
}
