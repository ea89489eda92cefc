package io.hintio.group.internal;

import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Links ranks of one JVM. A message is handed over as it is, and a bulk transfer is one copy, off the loops. */
final class InProcessTransport implements Transport {
    private record Route(int from, int tag) {}

    private record Shipment(ByteBuffer source, Runnable done) {}

    /** One thread for each core serves all ranks of all groups, and ends when it has had nothing to do for a while. */
    private static final class Carriers {
        static final List<Executor> ALL = IntStream.range(
                        0, Runtime.getRuntime().availableProcessors())
                .mapToObj(Carriers::create)
                .toList();

        static Executor of(int rank) {
            return ALL.get(rank % ALL.size());
        }

        // The queue needs no limit, since each rank has a bounded number of calls in flight.
        private static Executor create(int number) {
            return new ThreadPoolExecutor(0, 1, 200, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), task -> {
                Thread thread = new Thread(task, "hintio-group-" + number);
                thread.setDaemon(true);
                return thread;
            });
        }
    }

    private final int rank;
    private final List<InProcessTransport> ranks;
    private final Map<Route, Shipment> incoming = new ConcurrentHashMap<>();
    private volatile @Nullable Listener listener;

    private InProcessTransport(int rank, List<InProcessTransport> ranks) {
        this.rank = rank;
        this.ranks = ranks;
    }

    static List<Transport> create(int size) {
        List<InProcessTransport> ranks = new ArrayList<>(size);
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new InProcessTransport(rank, ranks));
        }
        return List.copyOf(ranks);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return ranks.size();
    }

    @Override
    public void listen(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void send(int to, byte[] message) {
        Listener receiver = Objects.requireNonNull(ranks.get(to).listener);
        Carriers.of(to).execute(() -> receiver.received(rank, message));
    }

    @Override
    public void sendBulk(int to, int tag, ByteBuffer source, Runnable done) {
        ranks.get(to).incoming.put(new Route(rank, tag), new Shipment(source, done));
    }

    @Override
    public void receiveBulk(int from, int tag, ByteBuffer target, Runnable done) {
        Shipment shipment = incoming.remove(new Route(from, tag));
        if (shipment == null || shipment.source.remaining() != target.remaining()) {
            throw MessageReader.malformed("no such transfer was started");
        }
        Carriers.of(rank).execute(() -> {
            target.put(0, shipment.source, 0, target.remaining());
            shipment.done.run();
            done.run();
        });
    }

    @Override
    public void expecting(boolean waiting) {
        // Nothing is polled: a sender wakes the receiver's thread.
    }

    @Override
    public CompletableFuture<Void> close(boolean together) {
        return CompletableFuture.completedFuture(null);
    }
}
