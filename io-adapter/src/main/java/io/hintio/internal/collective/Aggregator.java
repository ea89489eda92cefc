package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Call;
import io.hintio.internal.runtime.BufferPool;
import io.hintio.internal.runtime.BufferPool.Lease;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Does the I/O of one file domain. Several rounds are under way at once, so that one's exchange overlaps another's
 * I/O. A round holds at most two windows' worth of memory, and starts only while the others hold no more than that, so
 * the total stays within four of the pool's buffers for {@code cb_buffer_size}. Loop only.
 */
final class Aggregator {
    /** Reached when stripes make the windows small. */
    private static final int MAX_ROUNDS = 16;

    final Collective collective;

    private final Call call;
    private final Layout domain;
    private final List<Share> requests = new ArrayList<>();
    private int awaitedRequests;
    private Runnable advance = () -> {};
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
                collective.steps.await(
                        call.take(from, Notice.REQUEST_TAG, LayoutCodec.CODEC), layout -> requested(from, layout));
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
            Policy policy = collective.policy;
            Rounds rounds = new Rounds(domain, requests, policy.windowBytes(), policy.alignment(), !collective.write);
            advance = () -> startRounds(rounds);
            advance.run();
        }
    }

    private void startRounds(Rounds rounds) {
        while (rounds.hasNext() && endOfFile == Long.MAX_VALUE && hasRoom()) {
            running++;
            new Exchange(this, rounds.next()).start();
        }
        if (running == 0) {
            advance = () -> {};
            collective.fileEndsAt(endOfFile);
            for (Share request : requests) {
                if (request.rank() != call.rank()) {
                    tell(request.rank(), Notice.last(endOfFile));
                }
            }
        }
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

    /** Starts further rounds if memory that was given back has made room. */
    void proceed() {
        advance.run();
    }

    void roundEnded() {
        running--;
        proceed();
    }

    void fileEndsAt(long offset) {
        endOfFile = Math.min(endOfFile, offset);
    }
}
