package io.hintio.internal.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.group.internal.transport.NetworkProvider.Endpoint;
import io.hintio.group.internal.transport.Roster;
import io.hintio.group.internal.transport.Transport;
import io.hintio.testing.Eventually;
import io.hintio.testing.TcpGroups;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Bare transports on loopback, with no group above them. */
public final class Network implements AutoCloseable {
    static final SecretKey SECRET = secret("this job");

    private final List<Transport> transports = new ArrayList<>();

    static SecretKey secret(String text) {
        return new SecretKeySpec(text.getBytes(US_ASCII), Roster.MAC);
    }

    static Endpoint listen(Duration handshakeDeadline) {
        return new TcpProvider(handshakeDeadline).listen(InetAddress.getLoopbackAddress());
    }

    public List<Transport> transports(int size) {
        return transports(size, UnaryOperator.identity());
    }

    /** The same, with all connections crossing the relay. */
    public List<Transport> transports(int size, Relay relay) {
        return transports(size, relay::to);
    }

    private List<Transport> transports(int size, UnaryOperator<InetSocketAddress> route) {
        List<Endpoint> endpoints =
                Stream.generate(() -> listen(Eventually.PATIENCE)).limit(size).toList();
        List<InetSocketAddress> addresses =
                endpoints.stream().map(Endpoint::address).map(route).toList();
        return IntStream.range(0, size)
                .mapToObj(rank -> join(endpoints.get(rank), new Roster(rank, addresses, SECRET), Eventually.PATIENCE))
                .toList();
    }

    Transport join(Endpoint endpoint, Roster roster, Duration timeout) {
        Transport transport = endpoint.join(roster, timeout);
        transports.add(transport);
        return transport;
    }

    @Override
    public void close() {
        transports.stream().map(transport -> transport.close(false)).toList().forEach(TcpGroups::await);
    }
}
