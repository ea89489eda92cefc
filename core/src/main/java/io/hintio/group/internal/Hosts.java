package io.hintio.group.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Where the ranks run. The ranks of one JVM share an instance. */
public final class Hosts {
    private final List<String> names;
    private final int[] ranksOnNode;
    private final boolean someShareAHost;

    Hosts(List<String> names) {
        this.names = List.copyOf(names);
        this.ranksOnNode = new int[names.size()];
        Map<String, Integer> seen = new HashMap<>();
        for (int rank = 0; rank < ranksOnNode.length; rank++) {
            ranksOnNode[rank] = seen.merge(this.names.get(rank).toLowerCase(Locale.ROOT), 1, Integer::sum) - 1;
        }
        this.someShareAHost = seen.size() < ranksOnNode.length;
    }

    /** Each rank's host name. */
    public List<String> names() {
        return names;
    }

    public boolean someShareAHost() {
        return someShareAHost;
    }

    /** How many lower ranks share this rank's host. */
    public int rankOnNode(int rank) {
        return ranksOnNode[rank];
    }
}
