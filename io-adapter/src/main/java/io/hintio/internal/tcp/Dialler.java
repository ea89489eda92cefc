package io.hintio.internal.tcp;

import io.hintio.group.internal.protocol.Handshake;
import io.netty.channel.nio.NioIoOps;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens one connection to another rank, and hands it over once both ends have proved the secret. Loop only. */
final class Dialler {
    /**
     * Several attempts may be needed. The other rank drops a connection if the proof of the secret comes too late, and
     * it drops the oldest unproved connection when it has too many.
     */
    private static final int MAX_ATTEMPTS = 8;

    private static final Duration PAUSE = Duration.ofMillis(100);

    private final LocalRank local;
    private final int peer;
    private final InetSocketAddress address;
    private final Consumer<WatchedSocket<SocketChannel>> onProved;
    private final Consumer<String> onFailure;
    private @Nullable WatchedSocket<SocketChannel> socket;
    /** The deadline of this attempt, or the pause before the next. */
    private @Nullable Future<?> timer;

    private int attempts;

    /** {@code onFailure} gets the rest of a sentence whose subject is the other rank: "cannot be reached at ...". */
    Dialler(LocalRank local, int peer, Consumer<WatchedSocket<SocketChannel>> onProved, Consumer<String> onFailure) {
        this.local = local;
        this.peer = peer;
        this.address = local.roster.addresses().get(peer);
        this.onProved = onProved;
        this.onFailure = onFailure;
    }

    void dial() {
        attempts++;
        timer = local.schedule(local.answerDeadline, () -> fail("it does not answer"));
        try {
            WatchedSocket<SocketChannel> opened =
                    new WatchedSocket<>(local, SocketChannel.open(Sockets.familyOf(address.getAddress())));
            socket = opened;
            Sockets.configure(opened.channel());
            if (opened.channel().connect(address)) {
                connected(opened);
            } else {
                opened.onReady(ready -> finishConnecting(opened));
                opened.await(NioIoOps.CONNECT);
            }
        } catch (IOException | UnsupportedOperationException failure) {
            fail(String.valueOf(failure.getMessage()));
        }
    }

    void cancel() {
        stopTimer();
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    private void finishConnecting(WatchedSocket<SocketChannel> opened) {
        try {
            if (opened.channel().finishConnect()) {
                connected(opened);
            }
        } catch (IOException failure) {
            fail(String.valueOf(failure.getMessage()));
        }
    }

    private void connected(WatchedSocket<SocketChannel> opened) {
        Handshake handshake = Handshake.calling(local.secret, local.roster.rank(), local.roster.size(), peer);
        opened.onReady(ready -> advance(opened, handshake));
        opened.await(NioIoOps.READ);
    }

    private void advance(WatchedSocket<SocketChannel> opened, Handshake handshake) {
        try {
            if (handshake.advance(opened.channel())) {
                stopTimer();
                socket = null;
                onProved.accept(opened);
            }
        } catch (IOException failure) {
            if (failure instanceof ProtocolException || attempts == MAX_ATTEMPTS) {
                fail(String.valueOf(failure.getMessage()));
            } else {
                cancel();
                timer = local.schedule(PAUSE, this::dial);
            }
        }
    }

    private void fail(String reason) {
        cancel();
        String advice = address.getAddress().isLoopbackAddress()
                ? "; if it runs on another host, set HINTIO_GROUP_ADDRESS, since this address is loopback"
                : "";
        onFailure.accept("cannot be reached at " + address.getAddress().getHostAddress() + " port " + address.getPort()
                + ": " + reason + advice);
    }

    private void stopTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
