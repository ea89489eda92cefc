package io.hintio.group.internal.transport;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Connects ranks over TCP. Found by {@link java.util.ServiceLoader}. */
public interface NetworkProvider {
    /** A rank's listening socket. Connections wait in the kernel until the rank has met the others. */
    interface Endpoint {
        /** Where the other ranks reach this one. */
        InetSocketAddress address();

        /** The transport to the ranks of the roster, which owns the socket from now on. */
        Transport join(Roster roster, Duration timeout);

        /** Frees the socket after a meeting that failed. */
        void close();
    }

    /**
     * Listens on a free port of this address. Blocks while the event loops start.
     *
     * @throws io.hintio.core.HintIOException {@code CONFIGURATION} if the address is not this host's
     */
    Endpoint listen(InetAddress address);
}
