package io.hintio.internal.collective;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.FileDomains;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Hosts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Starts each part that one rank plays in a two-phase transfer: aggregator, client, hub and neighbour. */
final class Roles {
    private final Collective collective;
    private final int rank;
    private final Hosts hosts;
    private final List<Integer> aggregators;
    private final FileDomains domains;
    private final Range span;
    private @Nullable HostMemories memories;

    Roles(Collective collective, List<Integer> aggregators, Range span) {
        this.collective = collective;
        this.rank = collective.peers.rank();
        this.hosts = collective.peers.hosts();
        this.aggregators = aggregators;
        this.domains = collective.policy.domains(aggregators.size());
        this.span = span;
    }

    void takeWithoutSharing() {
        serve(List.of(new Share(rank, collective.layout)), null, true);
    }

    /** {@code hubBytes} reserves a hub's memory for this call, and gives its size. */
    void take(HostMemories agreed, IntSupplier hubBytes) {
        memories = agreed;
        if (agreed.hubs.isEmpty()) {
            takeWithoutSharing();
        }
        for (int i = 0; i < agreed.hubs.size(); i++) {
            int hubRank = agreed.hubs.get(i);
            boolean relays = i == 0 && hosts.count() > 1;
            if (hubRank == rank) {
                Hub hub = new Hub(collective, agreed.attached.get(i), hubBytes.getAsInt());
                hub.gather(shares -> {
                    serve(shares, hub, relays);
                    hub.leave();
                });
            } else {
                Layout needed = relays
                        ? collective.layout
                        : LayoutCodec.neededIn(domains.domain(aggregators.indexOf(hubRank), span), collective.layout);
                Neighbour.serve(collective, hubRank, agreed.attached.get(i), needed);
            }
        }
    }

    /** Aggregates, if that is this rank's job. If it {@code speaks}, it also takes the shares to the far aggregators. */
    private void serve(List<Share> shares, @Nullable Hub hub, boolean speaks) {
        Client client = new Client(collective, shares, hub);
        for (int index = 0; index < aggregators.size(); index++) {
            int aggregator = aggregators.get(index);
            boolean far = hub == null || hosts.hostOf(aggregator) != hosts.hostOf(rank);
            if (aggregator != rank && !(speaks && far)) {
                continue;
            }
            Layout domain = domains.domain(index, span);
            if (domain.size() > 0 && aggregator == rank) {
                new Aggregator(collective, domain, hub).start(shares, speakers());
            } else if (domain.size() > 0) {
                client.join(aggregator, domain);
            }
        }
    }

    /** The ranks that reach this one by messages. */
    private List<Integer> speakers() {
        List<Integer> speakers = new ArrayList<>();
        for (int host = 0; host < hosts.count(); host++) {
            if (memories == null || !memories.isShared(host)) {
                speakers.addAll(hosts.ranksOn(host));
            } else if (host != hosts.hostOf(rank)) {
                speakers.add(memories.relayOf(host));
            }
        }
        speakers.remove(Integer.valueOf(rank));
        return speakers;
    }
}
