package io.hintio.spi;

import java.nio.ByteBuffer;

/**
 * Blocking forms of a {@link DriverFile}'s calls. hintio makes them on the thread of a caller that blocks anyway, which
 * saves the switch to an event loop and back.
 *
 * <p>Several threads may call them at once, but never an event loop. Those threads belong to the application and may be
 * interrupted; that must not end a call or close the file. A call that fails throws a {@code HintIOException} with the
 * errno.
 */
public interface BlockingCalls {
    /** Reads under the rules of {@link DriverFile#read}, and returns the count. */
    long read(long offset, ByteBuffer target);

    /** Writes under the rules of {@link DriverFile#write}, and returns the count. */
    long write(long offset, ByteBuffer source);

    /** Returns the size in bytes. */
    long size();

    /** Frees the descriptor, even if it then fails. hintio calls either this or {@link DriverFile#close}, not both. */
    void close();
}
