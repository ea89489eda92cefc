package io.hintio.internal.tcp;

import io.hintio.core.internal.text.Logs;
import io.hintio.group.internal.protocol.FrameReader;
import io.hintio.group.internal.protocol.FrameWriter;
import io.netty.channel.nio.NioIoOps;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This rank's traffic with one other. The connection opens when there is first something to send. Two ranks that call
 * each other at once get two connections. Each rank then writes only to the one that it got first, which keeps its
 * messages in order, and reads from both. Loop only.
 */
final class Peer implements FrameReader.Receiver {
    /**
     * How long the report of a lost connection is delayed. The other rank may have ended only because a third rank
     * broke the group. The message about that names the rank at fault, so it should get the chance to arrive first.
     */
    private static final Duration REPORT_DELAY = Duration.ofMillis(500);

    private static final long SIGN_OF_LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** The most reads or writes in a row on one socket, before the loop's other sockets get their turn. */
    private static final int CALLS_PER_TURN = 4;

    private final LocalRank local;
    private final int rank;
    private final FrameWriter writer = new FrameWriter();
    private final FrameReader reader = new FrameReader(this);
    /** The open connections to the other rank. This rank reads from all of them, and writes only to the first. */
    private final List<WatchedSocket<SocketChannel>> connections = new ArrayList<>(1);

    private final CompletableFuture<Void> disconnected = new CompletableFuture<>();
    private @Nullable Dialler dialler;
    private @Nullable Future<?> report;
    private long lastSignOfLife = System.nanoTime();
    private boolean flushQueued;
    private boolean unwritable;
    private boolean leaving;

    Peer(LocalRank local, int rank) {
        this.local = local;
        this.rank = rank;
    }

    void send(byte[] message) {
        if (!unwritable) {
            writer.message(message);
            flushSoon();
        }
    }

    void sendBulk(int tag, ByteBuffer source, Runnable done) {
        writer.offer(tag, source, done);
    }

    void receiveBulk(int tag, ByteBuffer target, Runnable done) {
        reader.expect(tag, target, done);
        writer.pull(tag);
        flushSoon();
    }

    void recall() {
        writer.recall();
        reader.recall();
    }

    /** Takes a connection on which both ends have proved the secret. */
    void connected(WatchedSocket<SocketChannel> connection) {
        if (disconnected.isDone()) {
            connection.close();
            return;
        }
        connections.add(connection);
        connection.onReady(ready -> {
            if (ready.contains(NioIoOps.READ)) {
                read(connection);
            }
            if (ready.contains(NioIoOps.WRITE)) {
                flush();
            }
        });
        flush();
    }

    /**
     * Sends the last messages and a goodbye, and completes when the other rank has hung up. Hanging up first could
     * reset the connection, and the kernel would then drop what it has not sent yet.
     */
    CompletableFuture<Void> leave() {
        leaving = true;
        reader.recall();
        writer.goodbye();
        if (unwritable) {
            disconnect();
        } else {
            flushSoon();
        }
        return disconnected;
    }

    void disconnect() {
        unwritable = true;
        connections.forEach(WatchedSocket::close);
        connections.clear();
        if (dialler != null) {
            dialler.cancel();
        }
        if (report != null) {
            report.cancel(false);
        }
        disconnected.complete(null);
    }

    @Override
    public void message(byte[] message) {
        local.listener().received(rank, message);
    }

    @Override
    public void pulled(int tag) throws ProtocolException {
        writer.pulled(tag);
        flushSoon();
    }

    /**
     * While a large transfer arrives, the sender may be asking whether this rank is alive, but that question is queued
     * behind the sender's own data. So this rank says that it is alive without being asked.
     */
    @Override
    public void dataArriving() {
        long now = System.nanoTime();
        if (now - lastSignOfLife > SIGN_OF_LIFE_NANOS) {
            lastSignOfLife = now;
            alive();
            if (writer.isEmpty()) {
                writer.alive();
                flushSoon();
            }
        }
    }

    @Override
    public void alive() {
        local.listener().alive(rank);
    }

    @Override
    public void goodbye() {
        disconnect();
        local.listener().left(rank);
    }

    private void read(WatchedSocket<SocketChannel> connection) {
        try {
            for (int call = 0; call < CALLS_PER_TURN && connection.channel().isOpen(); call++) {
                long count = reader.readFrom(connection.channel(), local.scratch);
                if (count < 0) {
                    lose(connection, "has ended without closing the group");
                } else if (count < local.scratch.capacity()) {
                    return;
                }
            }
        } catch (ProtocolException malformed) {
            disconnect();
            local.listener().lost(rank, "sent a malformed frame: " + malformed.getMessage());
        } catch (IOException failure) {
            lose(connection, "has ended or been cut off: " + failure.getMessage());
        }
    }

    /** Flushes after the tasks that are already queued on the loop, so that their messages go out in one write. */
    private void flushSoon() {
        if (!flushQueued) {
            flushQueued = true;
            local.execute(() -> {
                flushQueued = false;
                flush();
            });
        }
    }

    private void flush() {
        if (unwritable) {
            return;
        }
        if (connections.isEmpty()) {
            dial();
            return;
        }
        WatchedSocket<SocketChannel> connection = connections.get(0);
        try {
            boolean hasRoom = true;
            for (int call = 0; call < CALLS_PER_TURN && hasRoom && !writer.isEmpty(); call++) {
                hasRoom = writer.writeTo(connection.channel());
            }
        } catch (IOException failure) {
            // The loss is not reported here, because the other rank may have said goodbye before it hung up. The
            // reading side first takes in all that was sent, and reports the loss if there was no goodbye.
            Logs.of(Peer.class).debug("Rank {} cannot be written to", rank, failure);
            unwritable = true;
        }
        connection.await(unwritable || writer.isEmpty() ? NioIoOps.READ : NioIoOps.READ_AND_WRITE);
    }

    private void dial() {
        if (dialler == null) {
            dialler = new Dialler(local, rank, this::connected, what -> {
                if (connections.isEmpty()) {
                    lose(what);
                }
            });
            dialler.dial();
        }
    }

    /** Closes only this connection, because a second one to the same rank may still bring its goodbye. */
    private void lose(WatchedSocket<SocketChannel> connection, String what) {
        connection.close();
        connections.remove(connection);
        lose(what);
    }

    private void lose(String what) {
        unwritable = true;
        if (leaving) {
            disconnect();
        } else if (report == null) {
            report = local.schedule(REPORT_DELAY, () -> local.listener().lost(rank, what));
        }
    }
}
