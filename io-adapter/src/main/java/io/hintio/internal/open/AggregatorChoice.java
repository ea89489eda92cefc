package io.hintio.internal.open;

import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.plan.Aggregators;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.group.internal.Hosts;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Chooses the aggregators and caches the last choice. Choosing looks at every rank, so the ranks of one JVM, and one
 * rank's many files, reuse the result while the hosts and hints stay the same.
 */
final class AggregatorChoice {
    private static final Logger LOG = Logs.of(AggregatorChoice.class);

    private volatile @Nullable Chosen last;

    private record Chosen(Hosts hosts, String configList, int nodes, Aggregators aggregators) {}

    Aggregators choose(Hosts hosts, MergedHints hints) {
        String configList = hints.get(HintTable.CB_CONFIG_LIST);
        int nodes = hints.get(HintTable.CB_NODES);
        Chosen chosen = last;
        if (chosen == null
                || !chosen.hosts.equals(hosts)
                || !chosen.configList.equals(configList)
                || chosen.nodes != nodes) {
            chosen = new Chosen(hosts, configList, nodes, Aggregators.choose(hosts.names(), configList, nodes));
            last = chosen;
            chosen.aggregators.warning().map(Printable::of).ifPresent(warning -> LOG.warn("{}", warning));
        }
        return chosen.aggregators;
    }
}
