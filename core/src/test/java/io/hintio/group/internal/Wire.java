package io.hintio.group.internal;

import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The transport under test, with a count of its messages and a way to die. */
final class Wire implements Transport {
    /** Leaves out the watchdog's probes, whose number depends on the clock. */
    final AtomicInteger sent = new AtomicInteger();

    volatile boolean closedTogether;

    private final Transport real;
    private volatile boolean cut;

    private Wire(Transport real) {
        this.real = real;
    }

    static List<Wire> between(int size) {
        return Fabric.current.transports(size).stream().map(Wire::new).toList();
    }

    static Ranks ranks(List<Wire> wires, Duration timeout) {
        Hosts hosts = new Hosts(wires.stream().map(wire -> "h" + wire.rank()).toList());
        return Ranks.of(wires.stream()
                .map(wire -> new Member(wire, timeout, () -> hosts))
                .toList());
    }

    /** From now on nothing arrives, nothing leaves and no transfer is taken. */
    void cut() {
        cut = true;
    }

    boolean isCut() {
        return cut;
    }

    @Override
    public int rank() {
        return real.rank();
    }

    @Override
    public int size() {
        return real.size();
    }

    @Override
    public void listen(Listener listener) {
        real.listen(new Listener() {
            @Override
            public void received(int from, byte[] message) {
                if (!cut) {
                    listener.received(from, message);
                }
            }

            @Override
            public void failed(HintIOException cause) {
                listener.failed(cause);
            }

            @Override
            public void alive(int rank) {
                if (!cut) {
                    listener.alive(rank);
                }
            }

            @Override
            public void left(int rank) {
                if (!cut) {
                    listener.left(rank);
                }
            }

            @Override
            public void lost(int rank, String what) {
                if (!cut) {
                    listener.lost(rank, what);
                }
            }
        });
    }

    @Override
    public void send(int to, byte[] message) {
        if (!cut) {
            sent.addAndGet(
                    message.length > new Message(Message.Type.PROBE, 0, 0, 0, Message.EMPTY).encode().length ? 1 : 0);
            real.send(to, message);
        }
    }

    @Override
    public void sendBulk(int to, int tag, ByteBuffer source, Runnable done) {
        real.sendBulk(to, tag, source, done);
    }

    @Override
    public void receiveBulk(int from, int tag, ByteBuffer target, Runnable done) {
        if (!cut) {
            real.receiveBulk(from, tag, target, done);
        }
    }

    @Override
    public void expecting(boolean waiting) {
        real.expecting(waiting);
    }

    @Override
    public CompletableFuture<Void> close(boolean together) {
        closedTogether = together;
        return real.close(together);
    }
}
