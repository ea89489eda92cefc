package io.hintio.spi;

import io.hintio.core.spi.UnavailableException;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A started {@link Driver}. Several threads may call it at once. */
public interface Backend extends AutoCloseable {
    /**
     * Offers to open a file. Every candidate is asked, on any thread, so this must not block.
     *
     * @return a short text that tells users how the file's reads and writes would be made, such as {@code threads}. It
     *     is reported as the hint {@code hintio_transfers}, unless it is empty.
     * @throws UnavailableException to decline this file
     */
    default String offer(OpenRequest request) throws UnavailableException {
        return "";
    }

    /** Opens a file, under the rules of {@link DriverFile} for blocking and failing. A directory is {@code EISDIR}. */
    DriverFile open(OpenRequest request) throws IOException;

    /**
     * Gives the driver's calls about names, once. A driver of mounted files gives {@link DriverContext#mountedNames}.
     */
    Namespace namespace();

    /**
     * Gives each event loop the calls that it may make itself. A driver that has none is always called on a thread that
     * may block. This runs once, off the loops, before the first reactive call.
     *
     * @throws UnavailableException if the driver turns out not to work here. It then gets no further files.
     */
    default Map<EventLoop, LoopCalls> attach(List<EventLoop> loops) throws UnavailableException {
        return Map.of();
    }

    /**
     * Checks that the driver could serve a file. A driver that puts off slow work until its first use, such as loading
     * a large library, does that work here, but contacts no server. hintio calls this only when it lists its
     * components, and never on an event loop, so it may block.
     *
     * @throws UnavailableException if the first use would fail, with the cause and the remedy
     */
    default void verify() throws UnavailableException {}

    /** Frees what {@link Driver#start} took. Called off the event loops, after the last file is closed. */
    @Override
    default void close() {}
}
