package io.hintio.internal.collective;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.plan.Tiling;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Does the I/O of one file domain, one window per round. Several rounds run at once, so that one round can exchange
 * bytes with the ranks while another reads or writes the file.
 *
 * <p>A round holds at most two windows' worth of memory. A new round starts only while the running ones together hold
 * no more than that of the pool, and while its {@link Hub}, if it has one, has a window free. If the memory budget cannot
 * spare that much, the aggregator uses smaller windows.
 */
final class Aggregator {
    /** The most rounds that run at once. It matters when stripes make the windows so small that memory is no limit. */
    static final int MAX_ROUNDS = 16;

    final Collective collective;
    final @Nullable Hub hub;

    private final CollectiveCall call;
    private final Layout domain;
    private final List<Share> requests = new ArrayList<>();

    /** Who sends and receives for each rank that is reached by messages. */
    private final Map<Integer, Speaker> speakerOfRank = new HashMap<>();

    private final List<Speaker> speakers = new ArrayList<>();
    private final Queue<Hub.Slot> sharedWindows;
    private final long longestWindow;
    private int awaitedRequests;

    /** Null before all requests have come, and after the last round. */
    private @Nullable Rounds rounds;

    private boolean tiled;
    private long windowBytes;
    private long plannedTo;
    private int running;
    private long heldBytes;
    private long nextTag;
    private long endOfFile = Long.MAX_VALUE;

    record Speaker(int rank, int maxMessageBytes) {}

    Aggregator(Collective collective, Layout domain, @Nullable Hub hub) {
        this.collective = collective;
        this.call = collective.peers;
        this.domain = domain;
        this.hub = hub;
        long wanted = collective.windowBytes();
        this.sharedWindows = hub == null ? new ArrayDeque<>(0) : hub.windows(Math.min(wanted, longestStretch(domain)));
        this.longestWindow = hub == null
                ? wanted
                : Math.min(wanted, sharedWindows.element().buffer().capacity());
    }

    private static long longestStretch(Layout domain) {
        long[] longest = {0};
        domain.forEachRun((offset, length, stride, count) -> {
            longest[0] = Math.max(longest[0], length);
            return true;
        });
        return longest[0];
    }

    /**
     * @param near the shares of this rank and of its hub's neighbours
     * @param far the ranks that will send a {@link Request}
     */
    void start(List<Share> near, List<Integer> far) {
        if (hub != null) {
            hub.enter();
        }
        awaitedRequests = far.size() + 1;
        for (int rank : far) {
            collective.steps.await(call.take(rank, Notice.REQUEST_TAG, Request.CODEC), request -> {
                if (!request.shares().isEmpty()) {
                    Speaker speaker = new Speaker(rank, request.maxMessageBytes());
                    speakers.add(speaker);
                    request.shares().forEach(share -> speakerOfRank.put(share.rank(), speaker));
                }
                requested(request.shares());
            });
        }
        requested(near);
    }

    private void requested(List<Share> shares) {
        for (Share share : shares) {
            if (share.layout().size() > 0
                    && share.layout().start() < domain.end()
                    && domain.start() < share.layout().end()) {
                requests.add(share);
            }
        }
        if (--awaitedRequests == 0) {
            requests.sort(Comparator.comparingInt(Share::rank));
            tiled = collective.write
                    && domain.isContiguous()
                    && Tiling.isExact(new Round(
                            new Range(domain.start(), domain.size()),
                            Rounds.sharesWithin(requests, domain.start(), domain.end())));
            plan(longestWindow);
            proceed();
        }
    }

    /** Plans the rest of the domain with windows of this size. */
    private Rounds plan(long bytes) {
        windowBytes = bytes;
        Layout rest = plannedTo == 0 ? domain : domain.within(plannedTo, domain.end());
        boolean packsSeveralRanks = speakers.size() < speakerOfRank.size();
        rounds = new Rounds(
                rest, requests, bytes, collective.policy.alignment(), !collective.write && !packsSeveralRanks);
        return rounds;
    }

    /** Starts as many rounds as there is room for. */
    void proceed() {
        while (rounds != null && rounds.hasNext() && endOfFile == Long.MAX_VALUE && hasRoom()) {
            long affordable = affordableWindowBytes();
            if (running > 0 && affordable < windowBytes) {
                break;
            }
            long bytes = Math.max(affordable, Math.min(longestWindow, BufferPool.PAGE_BYTES));
            Round round = (bytes == windowBytes ? rounds : plan(bytes)).next();
            plannedTo = round.window().end();
            running++;
            new Exchange(this, round, sharedWindows.poll()).start();
        }
        if (rounds != null && running == 0) {
            rounds = null;
            collective.fileEndsAt(endOfFile);
            speakers.forEach(speaker -> tell(speaker, Notice.last(endOfFile)));
            if (hub != null) {
                hub.leave();
            }
        }
    }

    /**
     * The largest window that the memory budget allows now. That is a quarter of the spare memory: a round may need two
     * windows, and should leave as much again for other work.
     */
    private long affordableWindowBytes() {
        int spare = collective.file().resources().buffers().affordable((int)
                Math.min(4 * pooledSize(longestWindow), 1 << 30));
        return Math.min(longestWindow, spare / 4);
    }

    private boolean hasRoom() {
        return running < MAX_ROUNDS
                && heldBytes <= 2 * pooledSize(longestWindow)
                && (hub == null || !sharedWindows.isEmpty());
    }

    /** Whether the ranks are known to write the whole domain, and no byte twice. */
    boolean isTiled() {
        return tiled;
    }

    /** Null for this rank and its hub's neighbours. */
    @Nullable
    Speaker speakerOf(int rank) {
        return speakerOfRank.get(rank);
    }

    long newTag() {
        return nextTag++;
    }

    void tell(Speaker speaker, Notice notice) {
        collective.steps.after(call.post(speaker.rank, Notice.TAG, notice, Notice.CODEC), () -> {});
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

    void roundEnded(Hub.@Nullable Slot sharedWindow) {
        if (sharedWindow != null) {
            sharedWindows.add(sharedWindow);
        }
        running--;
        proceed();
    }

    void fileEndsAt(long offset) {
        endOfFile = Math.min(endOfFile, offset);
    }
}
