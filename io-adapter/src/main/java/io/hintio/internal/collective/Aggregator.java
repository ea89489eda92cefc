package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Does the I/O of one file domain, one window per round. Several rounds run at once, so that one round can exchange
 * bytes with the ranks while another reads or writes the file. Loop only.
 *
 * <p>A round holds at most two windows' worth of memory. A new round starts only while the running ones together hold
 * no more than that. So the total stays within four pooled buffers of {@code cb_buffer_size}. If the memory budget
 * cannot spare that much, the aggregator uses smaller windows.
 */
final class Aggregator {
    /** The most rounds that run at once. It matters when stripes make the windows so small that memory is no limit. */
    private static final int MAX_ROUNDS = 16;

    final Collective collective;

    private final CollectiveCall call;
    private final Layout domain;
    private final List<Share> requests = new ArrayList<>();
    private final Map<Integer, Integer> maxMessageBytes = new HashMap<>();
    private int awaitedRequests;

    /** Null before all requests have come, and after the last round. */
    private @Nullable Rounds rounds;

    private long windowBytes;
    private long plannedTo;
    private int running;
    private long heldBytes;
    private long endOfFile = Long.MAX_VALUE;

    Aggregator(Collective collective, Layout domain) {
        this.collective = collective;
        this.call = collective.call;
        this.domain = domain;
    }

    void start() {
        awaitedRequests = call.size();
        for (int rank = 0; rank < call.size(); rank++) {
            int from = rank;
            if (from != call.rank()) {
                collective.steps.await(call.take(from, Notice.REQUEST_TAG, Request.CODEC), request -> {
                    maxMessageBytes.put(from, request.maxMessageBytes());
                    requested(from, request.layout());
                });
            }
        }
        requested(call.rank(), collective.layout.within(domain.start(), domain.end()));
    }

    private void requested(int rank, Layout layout) {
        if (layout.size() > 0) {
            requests.add(new Share(rank, layout));
        }
        if (--awaitedRequests == 0) {
            requests.sort(Comparator.comparingInt(Share::rank));
            plan(collective.policy.windowBytes());
            proceed();
        }
    }

    /** Plans the rest of the domain with windows of this size. */
    private Rounds plan(long bytes) {
        windowBytes = bytes;
        Layout rest = plannedTo == 0 ? domain : domain.within(plannedTo, domain.end());
        rounds = new Rounds(rest, requests, bytes, collective.policy.alignment(), !collective.write);
        return rounds;
    }

    /** Starts as many rounds as there is room for. */
    void proceed() {
        while (rounds != null && rounds.hasNext() && endOfFile == Long.MAX_VALUE && hasRoom()) {
            long affordable = affordableWindowBytes();
            if (running > 0 && affordable < windowBytes) {
                break;
            }
            long bytes = Math.max(affordable, Math.min(collective.policy.windowBytes(), BufferPool.PAGE_BYTES));
            Round round = (bytes == windowBytes ? rounds : plan(bytes)).next();
            plannedTo = round.window().end();
            running++;
            new Exchange(this, round).start();
        }
        if (rounds != null && running == 0) {
            rounds = null;
            collective.fileEndsAt(endOfFile);
            for (Share request : requests) {
                if (request.rank() != call.rank()) {
                    tell(request.rank(), Notice.last(endOfFile));
                }
            }
        }
    }

    /**
     * The largest window that the memory budget allows now. That is a quarter of the spare memory: a round may need two
     * windows, and should leave as much again for other work.
     */
    private long affordableWindowBytes() {
        long wanted = collective.policy.windowBytes();
        int spare = collective.file().resources().buffers().affordable((int) Math.min(4 * pooledSize(wanted), 1 << 30));
        return Math.min(wanted, spare / 4);
    }

    int maxMessageBytes(int rank) {
        return maxMessageBytes.getOrDefault(rank, Integer.MAX_VALUE);
    }

    private boolean hasRoom() {
        return running < MAX_ROUNDS && heldBytes <= 2 * pooledSize(collective.policy.windowBytes());
    }

    void tell(int rank, Notice notice) {
        collective.steps.after(call.post(rank, Notice.TAG, notice, Notice.CODEC), () -> {});
    }

    Lease borrow(long bytes) {
        heldBytes += pooledSize(bytes);
        return collective.steps.borrow(bytes);
    }

    void giveBack(Lease lease) {
        heldBytes -= pooledSize(lease.buffer().capacity());
        collective.steps.giveBack(lease);
    }

    private static long pooledSize(long bytes) {
        return BufferPool.capacityFor(Math.toIntExact(bytes));
    }

    void roundEnded() {
        running--;
        proceed();
    }

    void fileEndsAt(long offset) {
        endOfFile = Math.min(endOfFile, offset);
    }
}
