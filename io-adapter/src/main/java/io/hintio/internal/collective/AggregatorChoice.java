package io.hintio.internal.collective;

import io.hintio.core.Hint;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.plan.Aggregators;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.open.OpenPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;

/**
 * Chooses the aggregators and caches the last choice. Choosing looks at every rank, so the ranks of one JVM, and one
 * rank's many files, reuse the result while the hosts and hints stay the same.
 */
public final class AggregatorChoice {
    private static final Logger LOG = Logs.of(AggregatorChoice.class);

    /** What a rank tells in place of its client if a hint has placed the aggregators. */
    private static final String HINTED = "";

    private volatile @Nullable Chosen last;

    private record Chosen(List<String> hosts, String configList, int nodes, Aggregators aggregators) {}

    /**
     * A collective step. The ranks must already have agreed on the hints.
     *
     * <p>Once two CephFS clients have a file open for writing, neither may cache, and each waits for the servers in
     * every write. A second client then only slows the first unless it takes a share of the work. So by default each
     * CephFS mount counts as a host of its own.
     */
    Mono<Aggregators> choose(CollectiveCall call, String fileSystem, OpenPlan plan) {
        MergedHints hints = plan.hints();
        List<String> hosts = call.hosts().names();
        if (!fileSystem.equals("ceph") || !call.hosts().someShareAHost()) {
            return Mono.fromSupplier(() -> choose(hosts, hints));
        }
        boolean hinted = hints.source(HintTable.CB_CONFIG_LIST) != Hint.Source.DEFAULT;
        String client = hosts.get(call.rank()) + " " + plan.location().volume().device();
        return call.allGather(hinted ? HINTED : client, Codec.STRING)
                .map(List::copyOf)
                .map(clients -> choose(clients.contains(HINTED) ? hosts : clients, hints));
    }

    private Aggregators choose(List<String> hosts, MergedHints hints) {
        String configList = hints.get(HintTable.CB_CONFIG_LIST);
        int nodes = hints.get(HintTable.CB_NODES);
        Chosen chosen = last;
        if (chosen == null
                || !chosen.hosts.equals(hosts)
                || !chosen.configList.equals(configList)
                || chosen.nodes != nodes) {
            chosen = new Chosen(hosts, configList, nodes, Aggregators.choose(hosts, configList, nodes));
            last = chosen;
            chosen.aggregators.warning().map(Printable::of).ifPresent(warning -> LOG.warn("{}", warning));
        }
        return chosen.aggregators;
    }
}
