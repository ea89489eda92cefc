package io.hintio.internal.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.HintIOException;
import io.hintio.group.internal.protocol.Handshake;
import io.hintio.group.internal.protocol.Secret;
import io.hintio.group.internal.transport.NetworkProvider.Endpoint;
import io.hintio.group.internal.transport.Roster;
import io.hintio.group.internal.transport.Transport;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.TcpGroups;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the transport does with its sockets. Where a test plays the other end, it does so on a socket of its own. */
class TcpTransportTest {
    private static final Duration NEVER = Duration.ofHours(1);

    private final Network network = new Network();
    private final List<AutoCloseable> sockets = new ArrayList<>();

    /** A transport, and a line for each thing that it reports. */
    private record Rank(Transport transport, InetSocketAddress address, BlockingQueue<String> events)
            implements Transport.Listener {
        Rank(Transport transport, InetSocketAddress address) {
            this(transport, address, new LinkedBlockingQueue<>());
            transport.listen(this);
        }

        void send(int to, String text) {
            transport.send(to, text.getBytes(US_ASCII));
        }

        String next() throws InterruptedException {
            return events.poll(Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }

        @Override
        public void received(int from, byte[] message) {
            events.add(from + ": " + new String(message, US_ASCII));
        }

        @Override
        public void failed(HintIOException cause) {
            events.add("failed: " + cause);
        }

        @Override
        public void alive(int rank) {}

        @Override
        public void left(int rank) {
            events.add(rank + " left");
        }

        @Override
        public void lost(int rank, String what) {
            events.add(rank + " " + what);
        }
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable socket : sockets) {
            socket.close();
        }
        network.close();
    }

    @Test
    void ranksThatCallEachOtherAtOnceKeepTheirMessagesInOrderUpToTheirGoodbye() throws InterruptedException {
        for (int round = 0; round < 20; round++) {
            List<Rank> ranks = pair(NEVER);
            for (int i = 0; i < 200; i++) {
                ranks.get(0).send(1, "m" + i);
                ranks.get(1).send(0, "m" + i);
            }
            for (int i = 0; i < 200; i++) {
                assertThat(ranks.get(0).next()).isEqualTo("1: m" + i);
            }

            ranks.get(0).transport.close(true);

            for (int i = 0; i < 200; i++) {
                assertThat(ranks.get(1).next()).isEqualTo("0: m" + i);
            }
            assertThat(ranks.get(1).next()).isEqualTo("0 left");
        }
    }

    @Test
    void transfersLargerThanTheSocketsBuffersCrossInBothDirections() {
        List<Rank> ranks = pair(NEVER);
        int length = (24 << 20) + 3;
        List<ByteBuffer> sources = List.of(
                Fixtures.direct(Fixtures.randomBytes(length, 0)), Fixtures.direct(Fixtures.randomBytes(length, 1)));
        List<ByteBuffer> targets = List.of(ByteBuffer.allocateDirect(length), ByteBuffer.allocateDirect(length));
        List<CompletableFuture<Void>> ends = new ArrayList<>();

        for (int rank = 0; rank < 2; rank++) {
            ranks.get(rank)
                    .transport
                    .sendBulk(1 - rank, Transport.MAX_TAG, sources.get(rank).asReadOnlyBuffer(), note(ends));
            ranks.get(rank).send(1 - rank, "announced");
        }
        for (int rank = 0; rank < 2; rank++) {
            Rank receiver = ranks.get(rank);
            Eventually.until("the announcement", () -> !receiver.events.isEmpty());
            receiver.transport.receiveBulk(1 - rank, Transport.MAX_TAG, targets.get(rank), note(ends));
        }

        ends.forEach(TcpGroups::await);
        assertThat(targets.get(0).mismatch(sources.get(1))).isEqualTo(-1);
        assertThat(targets.get(1).mismatch(sources.get(0))).isEqualTo(-1);
    }

    @Test
    void aStrangerThatSendsGarbageIsDroppedUnheard() throws Exception {
        List<Rank> ranks = pair(NEVER);
        byte[] frames = ByteBuffer.allocate(100)
                .putShort((short) 2)
                .putShort((short) 0)
                .putInt(92)
                .array();

        for (byte[] garbage : List.of(
                frames,
                Fixtures.randomBytes(4000, 1),
                "GET / HTTP/1.1\r\n".repeat(9).getBytes(US_ASCII))) {
            Socket stranger = connect(ranks.get(0).address);
            stranger.getOutputStream().write(garbage);
            awaitHangUp(stranger);
        }

        assertWorking(ranks);
    }

    @Test
    void aStrangerThatSaysNothingOrTooLittleIsDroppedAtTheDeadline() throws Exception {
        List<Rank> ranks = pair(Duration.ofSeconds(1));
        Socket silent = connect(ranks.get(0).address);
        Socket halting = connect(ranks.get(0).address);
        halting.getOutputStream().write(1);

        awaitHangUp(silent);
        awaitHangUp(halting);

        assertWorking(ranks);
    }

    @Test
    void aCrowdOfStrangersKeepsNoRankOutAndHoldsFewDescriptors() throws Exception {
        List<Rank> ranks = pair(NEVER);
        List<Socket> crowd = new ArrayList<>();
        for (int i = 0; i < Acceptor.MAX_STRANGERS + 2 + 20; i++) {
            Socket stranger = connect(ranks.get(0).address);
            assertThat(stranger.getInputStream().read()).isNotNegative();
            crowd.add(stranger);
        }

        for (Socket oldest : crowd.subList(0, 20)) {
            awaitHangUp(oldest);
        }
        assertWorking(ranks);
    }

    @Test
    void aRankOfAnotherJobIsTurnedAwayAndHarmsNeither() throws Exception {
        List<Rank> ranks = pair(NEVER);
        Endpoint endpoint = Network.listen(NEVER);
        Roster roster = new Roster(1, List.of(ranks.get(0).address, endpoint.address()), Network.secret("another job"));
        Rank foreign = new Rank(network.join(endpoint, roster, NEVER), endpoint.address());

        foreign.send(0, "foreign");

        assertThat(foreign.next())
                .startsWith("0 cannot be reached at 127.0.0.1 port ")
                .contains("this job's secret");
        assertWorking(ranks);
    }

    @Test
    void aRankThatIsHungUpOnCallsAgain() throws Exception {
        ServerSocket server = server();
        Rank rank = rankOneWithRankZeroAt(server, NEVER);
        rank.send(0, "x");

        server.accept().close();
        SocketChannel second = server.accept().getChannel();
        sockets.add(second);
        prove(Handshake.called(new Secret(Network.SECRET), 0, 2), second);

        assertThat(second.socket().getInputStream().readNBytes(9)).endsWith('x');
    }

    @Test
    void anAddressThatIsClosedOrSilentOrAnothersLosesTheRank() throws Exception {
        ServerSocket closed = server();
        Rank refused = rankOneWithRankZeroAt(closed, NEVER);
        closed.close();
        Rank ignored = rankOneWithRankZeroAt(server(), Duration.ofMillis(100));
        ServerSocket foreign = server();
        Rank misled = rankOneWithRankZeroAt(foreign, NEVER);
        List.of(refused, ignored, misled).forEach(rank -> rank.send(0, "private"));
        Socket answered = foreign.accept();
        sockets.add(answered);
        answered.getOutputStream().write(Fixtures.randomBytes(20, 1));

        assertThat(refused.next()).contains("0 cannot be reached", "Connection refused", "HINTIO_GROUP_ADDRESS");
        assertThat(ignored.next()).contains("0 cannot be reached", "it does not answer");
        assertThat(misled.next()).contains("0 cannot be reached", "not this version of hintio");
        assertThat(answered.getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void aRankThatSendsAFrameTooLargeIsNamed() throws Exception {
        Rank rank = pair(NEVER).get(0);

        callAsRankOne(rank).write(ByteBuffer.allocate(8).putShort(0, (short) 2).putInt(4, Integer.MAX_VALUE));

        assertThat(rank.next()).startsWith("1 sent a malformed frame: MESSAGE claims 2147483647 bytes");
    }

    @Test
    void aTransferThatARanksEndCutsShortNeverCountsAsDone() throws Exception {
        Rank rank = pair(NEVER).get(0);
        SocketChannel other = callAsRankOne(rank);
        other.write(ByteBuffer.allocate(8).putShort(0, (short) 2));
        assertThat(rank.next()).isEqualTo("1: ");
        rank.transport.receiveBulk(1, 5, ByteBuffer.allocateDirect(100), () -> rank.events.add("done"));
        assertThat(other.socket().getInputStream().readNBytes(8)).startsWith(0, 3, 0, 5);

        other.write(ByteBuffer.allocate(8 + 99)
                .putShort(0, (short) 4)
                .putShort(2, (short) 5)
                .putInt(4, 100));
        other.shutdownOutput();

        assertThat(rank.next()).isEqualTo("1 has ended without closing the group");
    }

    private List<Rank> pair(Duration handshakeDeadline) {
        List<Endpoint> endpoints = List.of(Network.listen(handshakeDeadline), Network.listen(handshakeDeadline));
        List<InetSocketAddress> addresses =
                endpoints.stream().map(Endpoint::address).toList();
        List<Rank> ranks = new ArrayList<>();
        for (int rank = 0; rank < 2; rank++) {
            Roster roster = new Roster(rank, addresses, Network.SECRET);
            ranks.add(new Rank(network.join(endpoints.get(rank), roster, NEVER), addresses.get(rank)));
        }
        return ranks;
    }

    private Rank rankOneWithRankZeroAt(ServerSocket server, Duration deadline) {
        Endpoint endpoint = Network.listen(deadline);
        List<InetSocketAddress> addresses =
                List.of((InetSocketAddress) server.getLocalSocketAddress(), endpoint.address());
        return new Rank(network.join(endpoint, new Roster(1, addresses, Network.SECRET), deadline), endpoint.address());
    }

    private SocketChannel callAsRankOne(Rank rank) throws IOException {
        SocketChannel channel = SocketChannel.open(rank.address);
        sockets.add(channel);
        prove(Handshake.calling(new Secret(Network.SECRET), 1, 2, 0), channel);
        return channel;
    }

    private static void prove(Handshake handshake, SocketChannel blocking) throws IOException {
        while (!handshake.advance(blocking)) {
            Thread.onSpinWait();
        }
    }

    private ServerSocket server() throws IOException {
        ServerSocket server = ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .socket();
        sockets.add(server);
        return server;
    }

    private Socket connect(InetSocketAddress address) throws IOException {
        Socket socket = new Socket(address.getAddress(), address.getPort());
        sockets.add(socket);
        socket.setSoTimeout((int) Eventually.PATIENCE.toMillis());
        return socket;
    }

    /** A stranger gets the challenge and nothing else. */
    private static void awaitHangUp(Socket stranger) throws IOException {
        try {
            assertThat(stranger.getInputStream().readAllBytes()).hasSizeLessThanOrEqualTo(20);
        } catch (SocketException unreadBytes) {
            assertThat(unreadBytes).hasMessageContaining("reset");
        }
    }

    /** These are the first events of both, so nothing that came before has reached either. */
    private static void assertWorking(List<Rank> ranks) throws InterruptedException {
        ranks.get(1).send(0, "question");
        assertThat(ranks.get(0).next()).isEqualTo("1: question");
        ranks.get(0).send(1, "answer");
        assertThat(ranks.get(1).next()).isEqualTo("0: answer");
    }

    private static Runnable note(List<CompletableFuture<Void>> ends) {
        CompletableFuture<Void> end = new CompletableFuture<>();
        ends.add(end);
        return () -> end.complete(null);
    }
}
