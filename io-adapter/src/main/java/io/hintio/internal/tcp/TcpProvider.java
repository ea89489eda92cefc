package io.hintio.internal.tcp;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.NetworkProvider;
import io.hintio.group.internal.transport.Roster;
import io.hintio.group.internal.transport.Transport;
import io.hintio.internal.runtime.HostLibraries;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Opens a rank's listening socket, and later makes its transport. */
public final class TcpProvider implements NetworkProvider {
    /**
     * The backlog is large because all ranks may connect to one aggregator at once. The kernel lowers it to its own
     * limit.
     */
    private static final int BACKLOG = 65_535;

    private final Duration handshakeDeadline;

    /** For the service loader. */
    public TcpProvider() {
        this(Duration.ofSeconds(10));
    }

    TcpProvider(Duration handshakeDeadline) {
        this.handshakeDeadline = handshakeDeadline;
    }

    @Override
    public Endpoint listen(InetAddress address) {
        HostLibraries.require();
        @Nullable ServerSocketChannel server = null;
        try {
            server = ServerSocketChannel.open(Sockets.familyOf(address));
            server.bind(new InetSocketAddress(address, 0), BACKLOG).configureBlocking(false);
            return new Listening(server, (InetSocketAddress) server.getLocalAddress(), NetworkLoop.borrow());
        } catch (IOException | RuntimeException failure) {
            Sockets.close(server);
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "a rank cannot listen on " + address.getHostAddress() + " (" + failure.getMessage()
                            + "); HINTIO_GROUP_ADDRESS chooses the address",
                    null,
                    failure);
        }
    }

    private final class Listening implements Endpoint {
        private final ServerSocketChannel server;
        private final InetSocketAddress address;
        private final NetworkLoop loop;

        Listening(ServerSocketChannel server, InetSocketAddress address, NetworkLoop loop) {
            this.server = server;
            this.address = address;
            this.loop = loop;
        }

        @Override
        public InetSocketAddress address() {
            return address;
        }

        @Override
        public Transport join(Roster roster, Duration timeout) {
            return new TcpTransport(new LocalRank(roster, loop, handshakeDeadline, timeout), server);
        }

        @Override
        public void close() {
            Sockets.close(server);
            loop.giveBack();
        }
    }
}
