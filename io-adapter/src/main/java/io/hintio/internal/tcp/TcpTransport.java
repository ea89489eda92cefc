package io.hintio.internal.tcp;

import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** One rank's connections to the others. Every call is queued to the rank's event loop, which owns all the state. */
final class TcpTransport implements Transport {
    /** How long a close waits for the last messages to be sent, such as the one that says that the group is broken. */
    private static final Duration FLUSH_TIME = Duration.ofSeconds(2);

    private final LocalRank local;
    private final Acceptor acceptor;
    private final Map<Integer, Peer> peers = new HashMap<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private boolean recalled;
    private boolean closing;

    TcpTransport(LocalRank local, ServerSocketChannel server) {
        this.local = local;
        this.acceptor =
                new Acceptor(local, server, (connection, rank) -> peer(rank).connected(connection));
    }

    @Override
    public int rank() {
        return local.roster.rank();
    }

    @Override
    public int size() {
        return local.roster.size();
    }

    @Override
    public void listen(Listener listener) {
        local.execute(() -> {
            local.setListener(listener);
            acceptor.start();
        });
    }

    @Override
    public void send(int to, byte[] message) {
        withPeer(to, peer -> peer.send(message));
    }

    @Override
    public void sendBulk(int to, int tag, ByteBuffer source, Runnable done) {
        withPeer(to, peer -> peer.sendBulk(tag, source, done));
    }

    @Override
    public void receiveBulk(int from, int tag, ByteBuffer target, Runnable done) {
        withPeer(from, peer -> peer.receiveBulk(tag, target, done));
    }

    /**
     * Stops using the callers' buffers. That needs no waiting, since the kernel uses a buffer only during a socket
     * call.
     */
    @Override
    public void recall(Runnable done) {
        if (closed.isDone()) {
            done.run();
            return;
        }
        local.execute(() -> {
            recalled = true;
            peers.values().forEach(Peer::recall);
            done.run();
        });
    }

    @Override
    public void expecting(boolean waiting) {
        // This transport does not poll, so it need not know: the kernel wakes the loop when data arrives.
    }

    @Override
    public CompletableFuture<Void> close(boolean together) {
        local.execute(() -> {
            if (!closing) {
                closing = true;
                leave();
            }
        });
        return closed.copy();
    }

    private void leave() {
        acceptor.close();
        Future<?> deadline = local.schedule(FLUSH_TIME, () -> peers.values().forEach(Peer::disconnect));
        CompletableFuture.allOf(peers.values().stream().map(Peer::leave).toArray(CompletableFuture<?>[]::new))
                .thenCompose(allGone -> {
                    deadline.cancel(false);
                    return local.loop.giveBack();
                })
                .whenComplete((stopped, failure) -> closed.complete(null));
    }

    private void withPeer(int rank, Consumer<Peer> action) {
        local.execute(() -> {
            if (!closing) {
                action.accept(peer(rank));
            }
        });
    }

    private Peer peer(int rank) {
        return peers.computeIfAbsent(rank, key -> {
            Peer peer = new Peer(local, rank);
            if (recalled) {
                peer.recall();
            }
            return peer;
        });
    }
}
