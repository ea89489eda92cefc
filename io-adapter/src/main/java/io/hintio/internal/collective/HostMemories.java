package io.hintio.internal.collective;

import io.hintio.group.internal.HostShare;
import io.hintio.group.internal.Hosts;
import io.hintio.internal.memory.SharedMemory;
import io.hintio.internal.threads.BlockingPool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a group has agreed about shared memory: on which hosts the ranks have it, and the memory of each {@link Hub} on
 * this rank's host. All ranks replace theirs in the same call.
 */
final class HostMemories implements HostShare.Held {
    /** Every rank attaches every hub of its host. Where nearly all ranks aggregate, that is not worth it. */
    private static final int MAX_HUBS = 16;

    final List<Integer> aggregators;

    /** The size that the hubs wanted. One whose budget was short has less. */
    final int wantedBytes;

    /** Those of this rank's host. The first one relays. */
    final List<Integer> hubs = new ArrayList<>();

    /** The memory of each of the {@link #hubs}, once it is attached. */
    final List<ByteBuffer> attached = new ArrayList<>();

    private final Hosts hosts;
    private final int host;
    private final Map<Integer, Integer> firstAggregators = new HashMap<>();
    private Set<Integer> hostsWithout = Set.of();
    private volatile @Nullable SharedMemory own;

    HostMemories(Hosts hosts, int rank, List<Integer> aggregators, int wantedBytes) {
        this.hosts = hosts;
        this.host = hosts.hostOf(rank);
        this.aggregators = aggregators;
        this.wantedBytes = wantedBytes;
        for (int aggregator : aggregators) {
            firstAggregators.putIfAbsent(hosts.hostOf(aggregator), aggregator);
            if (hosts.hostOf(aggregator) == host) {
                hubs.add(aggregator);
            }
        }
        if (hubs.isEmpty()) {
            hubs.add(relayOf(host));
        }
        if (hubs.size() > MAX_HUBS || hosts.ranksOn(host).size() == 1) {
            hubs.clear();
        }
    }

    void own(SharedMemory made) {
        own = made;
    }

    /** Takes the hosts on which some rank could not attach what it needs. */
    void settle(Set<Integer> failedHosts) {
        hostsWithout = failedHosts;
        if (own != null) {
            own.endOffer();
        }
        if (!isShared(host)) {
            free(true);
            hubs.clear();
            attached.clear();
        }
    }

    boolean isShared(int someHost) {
        return hosts.ranksOn(someHost).size() > 1 && !hostsWithout.contains(someHost);
    }

    /** The rank that speaks for a host with shared memory. */
    int relayOf(int someHost) {
        return firstAggregators.getOrDefault(someHost, hosts.ranksOn(someHost).get(0));
    }

    /** The bytes behind the mailboxes if this rank is a hub, and otherwise 0. */
    int ownBytes() {
        SharedMemory made = own;
        return made == null ? 0 : made.bytes().capacity() - mailboxBytes();
    }

    int mailboxBytes() {
        return Mailbox.bytesFor(hosts.ranksOn(host).size());
    }

    @Override
    public void free(boolean idle) {
        SharedMemory made = own;
        own = null;
        if (made != null) {
            made.endOffer();
            if (made.isFile()) {
                BlockingPool.tryStart(() -> made.free(idle));
            }
        }
    }
}
