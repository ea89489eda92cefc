package io.hintio.internal.tcp;

import io.hintio.core.internal.text.Logs;
import io.hintio.group.internal.protocol.Handshake;
import io.netty.channel.nio.NioIoOps;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;
import org.slf4j.Logger;

/**
 * Accepts the connections of other ranks. Whoever connects is a stranger until it has proved that it knows the job's
 * secret, and nothing that a stranger does reaches the group. A real rank that is dropped before its proof connects
 * again. Only the rank's event loop may use this class.
 */
final class Acceptor {
    /**
     * How many unproved connections are kept, in addition to one for each rank. Without a limit, strangers could use up
     * the process's descriptors.
     */
    static final int MAX_STRANGERS = 128;

    private static final Logger LOG = Logs.of(Acceptor.class);
    private static final int ACCEPTS_PER_TURN = 16;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final LocalRank local;
    private final WatchedSocket<ServerSocketChannel> server;
    private final ObjIntConsumer<WatchedSocket<SocketChannel>> onProved;
    /** The connections that have not yet proved the secret, the oldest first. */
    private final Set<Stranger> strangers = new LinkedHashSet<>();

    /** {@code onProved} takes a connection and the rank at its other end. */
    Acceptor(LocalRank local, ServerSocketChannel server, ObjIntConsumer<WatchedSocket<SocketChannel>> onProved) {
        this.local = local;
        this.server = new WatchedSocket<>(local, server);
        this.onProved = onProved;
    }

    void start() {
        server.onReady(ready -> acceptSome());
        server.await(NioIoOps.ACCEPT);
    }

    void close() {
        server.close();
        List.copyOf(strangers).forEach(stranger -> stranger.drop("the group is closing"));
    }

    private void acceptSome() {
        try {
            for (int count = 0; count < ACCEPTS_PER_TURN; count++) {
                SocketChannel socket = server.channel().accept();
                if (socket == null) {
                    return;
                }
                if (strangers.size() >= MAX_STRANGERS + local.roster.size()) {
                    strangers.iterator().next().drop("too many callers have not proved the secret");
                }
                new Stranger(socket).greet();
            }
        } catch (IOException failure) {
            // The connection stays in the kernel's queue and would be reported again at once, so without a pause the
            // loop would spin.
            LOG.warn("Rank {} cannot accept a connection: {}", local.roster.rank(), failure.getMessage());
            server.await(NioIoOps.NONE);
            local.schedule(PAUSE_AFTER_FAILURE, () -> server.await(NioIoOps.ACCEPT));
        }
    }

    private final class Stranger {
        private final WatchedSocket<SocketChannel> socket;
        private final Handshake handshake = Handshake.called(local.secret, local.roster.rank(), local.roster.size());
        private final Future<?> deadline;

        Stranger(SocketChannel channel) {
            socket = new WatchedSocket<>(local, channel);
            deadline = local.schedule(local.handshakeDeadline, () -> drop("it has not proved the secret in time"));
        }

        void greet() {
            strangers.add(this);
            try {
                Sockets.configure(socket.channel());
            } catch (IOException failure) {
                drop(failure.toString());
                return;
            }
            socket.onReady(ready -> advance());
            socket.await(NioIoOps.READ);
            advance();
        }

        private void advance() {
            try {
                if (handshake.advance(socket.channel())) {
                    forget();
                    onProved.accept(socket, handshake.peer());
                }
            } catch (IOException failure) {
                drop(failure.toString());
            }
        }

        void drop(String reason) {
            LOG.debug("Rank {} drops {}: {}", local.roster.rank(), socket.channel(), reason);
            forget();
            socket.close();
        }

        private void forget() {
            strangers.remove(this);
            deadline.cancel(false);
        }
    }
}
