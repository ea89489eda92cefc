package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Hosts;
import io.hintio.internal.memory.BufferPool;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * The part of a rank whose shared memory the other ranks of its host, its {@link Neighbour}s, copy to and from. Every
 * aggregator is a hub, and its windows are in that memory. The host's first hub also relays: the bytes of all the host's
 * ranks pass through its memory on their way to and from other hosts.
 */
final class Hub {
    /** The least that is worth sharing. */
    static final int MIN_BYTES = 8 * BufferPool.PAGE_BYTES;

    private static final int MAX_BYTES = 1 << 30;
    private static final int MAX_RELAY_BYTES = 4 << 20;
    private static final int WINDOWS = 4;

    /** Where other hosts take part, each window comes with a buffer for their messages. */
    private static final int WINDOWS_AMONG_HOSTS = 2;

    private final Collective collective;
    private final ByteBuffer shared;
    private final List<Integer> ranks;
    private final int start;
    private final int relayBytes;
    private final int windowsBytes;
    private final Steps.Wait wait;

    // A neighbour waits for nothing but orders, so taking them strictly in turn cannot deadlock.
    private final Queue<Errand> unposted = new ArrayDeque<>();
    private final Queue<Errand> posted = new ArrayDeque<>();

    private int users = 1;

    /** A part of some memory, and where that part starts. */
    record Slot(ByteBuffer buffer, int position) {}

    private static final class Errand {
        final Mailbox mailbox;
        final Mailbox.Order order;
        final Runnable done;
        long number;

        Errand(Mailbox mailbox, Mailbox.Order order, Runnable done) {
            this.mailbox = mailbox;
            this.order = order;
            this.done = done;
        }
    }

    /** It uses so many bytes behind the mailboxes. The caller is its first user; see {@link #leave}. */
    Hub(Collective collective, ByteBuffer shared, int bytes) {
        Hosts hosts = collective.peers.hosts();
        this.collective = collective;
        this.shared = shared;
        this.ranks = hosts.ranksOn(hosts.hostOf(collective.peers.rank()));
        this.start = Mailbox.bytesFor(ranks.size());
        this.relayBytes =
                hosts.count() == 1 ? 0 : Math.min(MAX_RELAY_BYTES, inPages(bytes / (WINDOWS_AMONG_HOSTS + 1)));
        this.windowsBytes = bytes - relayBytes;
        List<Integer> neighbours = new ArrayList<>(ranks);
        neighbours.remove(hosts.rankOnNode(collective.peers.rank()));
        this.wait = collective.steps.waitFor(collective.peers.watch(neighbours), this::collect);
    }

    /** What a hub would like to have for windows of this size. */
    static int bytesFor(long windowBytes, Hosts hosts) {
        long window = BufferPool.capacityFor((int) Math.min(windowBytes, MAX_BYTES));
        long bytes = hosts.count() == 1
                ? WINDOWS * window
                : WINDOWS_AMONG_HOSTS * window + Math.min(window, MAX_RELAY_BYTES);
        return (int) Math.max(MIN_BYTES, Math.min(bytes, MAX_BYTES));
    }

    /** Passes on what each rank of the host transfers, in rank order, once all have told it. */
    void gather(Consumer<List<Share>> then) {
        Share[] shares = new Share[ranks.size()];
        int[] awaited = {shares.length};
        for (int i = 0; i < shares.length; i++) {
            int place = i;
            int rank = ranks.get(i);
            Consumer<Layout> told = pieces -> {
                shares[place] = new Share(rank, pieces);
                if (--awaited[0] == 0) {
                    then.accept(Arrays.asList(shares));
                }
            };
            if (rank == collective.peers.rank()) {
                told.accept(collective.layout);
            } else {
                collective.steps.await(collective.peers.take(rank, Notice.PIECES_TAG, LayoutCodec.CODEC), told);
            }
        }
    }

    /** Room for an aggregator's windows: at least two, each of at most the given size rounded up to pages. */
    Queue<Slot> windows(long windowBytes) {
        int most = inPages(windowsBytes / (relayBytes == 0 ? WINDOWS : WINDOWS_AMONG_HOSTS));
        int each = inPages((int) Math.min(most, windowBytes + BufferPool.PAGE_BYTES - 1));
        return cut(shared, start + relayBytes, each, Math.min(windowsBytes / each, Aggregator.MAX_ROUNDS));
    }

    /** Room for so many messages to or from other hosts. */
    Queue<Slot> relaySlots(int count) {
        return cut(shared, start, relayBytes / count, count);
    }

    static Queue<Slot> cut(ByteBuffer memory, int from, int each, int count) {
        Queue<Slot> slots = new ArrayDeque<>();
        for (int i = 0; i < count; i++) {
            slots.add(new Slot(memory.slice(from + i * each, each), from + i * each));
        }
        return slots;
    }

    /** Has a neighbour copy these of its pieces. {@code done} runs later, and never within this call. */
    void order(Share share, int position, boolean packed, Runnable done) {
        send(
                share.rank(),
                new Mailbox.Order(share.layout().start(), share.layout().end(), position, packed),
                done);
    }

    /** Notes one more piece of work that may give orders. */
    void enter() {
        users++;
    }

    /** Ends a piece of work, all of whose orders are done. The last to leave releases the neighbours. */
    void leave() {
        if (--users > 0) {
            return;
        }
        // Every mailbox is empty now, and the end of the call shows that these orders were read.
        for (int rank : ranks) {
            if (rank != collective.peers.rank()) {
                new Mailbox(collective.peers, shared, rank).post(Mailbox.Order.last(collective.endOfFile()));
            }
        }
        wait.end();
    }

    private void send(int rank, Mailbox.Order order, Runnable done) {
        unposted.add(new Errand(new Mailbox(collective.peers, shared, rank), order, done));
        post();
    }

    private void collect() {
        while (!posted.isEmpty() && posted.element().mailbox.done() >= posted.element().number) {
            posted.remove().done.run();
        }
        post();
    }

    private void post() {
        while (!unposted.isEmpty()) {
            Errand next = unposted.element();
            next.number = next.mailbox.post(next.order);
            if (next.number == 0) {
                break;
            }
            posted.add(unposted.remove());
        }
        Errand oldest = posted.peek();
        if (oldest != null) {
            // All earlier orders in its mailbox are done.
            oldest.mailbox.whenDoneAfter(oldest.number - 1, wait);
        }
    }

    private static int inPages(int bytes) {
        return bytes & -BufferPool.PAGE_BYTES;
    }
}
