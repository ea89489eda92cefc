package io.hintio.group.internal.transport;

import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * One rank's link to the others. Every method may be called from any thread and returns without waiting. Order, error
 * agreement and deadlines are built above it, once for all transports.
 */
public interface Transport {
    /** The longest message, in bytes. Bulk transfers have no limit. */
    int MAX_MESSAGE_BYTES = 256 << 20;

    /** The highest tag of a bulk transfer, which is the highest that every MPI accepts. The lowest is 1. */
    int MAX_TAG = 32_767;

    /** Takes what arrives, on a thread of the transport, and never blocks it. */
    interface Listener {
        /** A whole message. Those of one sender come in the order sent. */
        void received(int from, byte[] message);

        /** The transport can no longer be trusted. */
        void failed(HintIOException cause);

        /** Data is moving to or from this rank, so its answers may be waiting behind that data. */
        void alive(int rank);

        /** The rank has closed its transport, and all that it sent has been received. */
        void left(int rank);

        /** The rank can no longer be reached. {@code what} completes a sentence that starts with the rank. */
        void lost(int rank, String what);
    }

    /** This rank, from 0. */
    int rank();

    /** The number of ranks. */
    int size();

    /** Starts delivery. Called once, before anything is sent. */
    void listen(Listener listener);

    /** Sends a message. Neither side changes the array afterwards. */
    void send(int to, byte[] message);

    /**
     * Sends the whole of a direct buffer. The transport keeps the buffer reachable until it runs {@code done}, which it
     * does only after the receiver has asked for this tag, so that the tag may then be used again.
     */
    void sendBulk(int to, int tag, ByteBuffer source, Runnable done);

    /** Fills a direct buffer from a {@link #sendBulk} of the same length that has already been called. */
    void receiveBulk(int from, int tag, ByteBuffer target, Runnable done);

    /**
     * Asks for the memory of all bulk transfers back, once the group is broken. Messages still travel. A transport that
     * can give the memory back ends the transfers without running their {@code done}, ignores later ones, and then runs
     * {@code recalled}. One that cannot does nothing.
     */
    default void recall(Runnable recalled) {}

    /** Tells a transport that has to poll whether this rank is waiting for another. */
    void expecting(boolean waiting);

    /**
     * Ends the transport.
     *
     * @param together whether all ranks are known to be closing; if not, nothing may wait for them
     */
    CompletableFuture<Void> close(boolean together);
}
