package io.hintio.group.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Where the ranks run. Hosts are numbered in the order of their lowest ranks. The ranks of one JVM share an instance. */
public final class Hosts {
    private final List<String> names;
    private final int[] hostOfRank;
    private final int[] ranksOnNode;
    private final List<List<Integer>> ranksOfHost = new ArrayList<>();

    Hosts(List<String> names) {
        this.names = List.copyOf(names);
        this.hostOfRank = new int[names.size()];
        this.ranksOnNode = new int[names.size()];
        Map<String, Integer> numbers = new HashMap<>();
        for (int rank = 0; rank < ranksOnNode.length; rank++) {
            int host =
                    numbers.computeIfAbsent(this.names.get(rank).toLowerCase(Locale.ROOT), name -> ranksOfHost.size());
            if (host == ranksOfHost.size()) {
                ranksOfHost.add(new ArrayList<>(1));
            }
            hostOfRank[rank] = host;
            ranksOnNode[rank] = ranksOfHost.get(host).size();
            ranksOfHost.get(host).add(rank);
        }
        ranksOfHost.replaceAll(List::copyOf);
    }

    /** Each rank's host name. */
    public List<String> names() {
        return names;
    }

    public int count() {
        return ranksOfHost.size();
    }

    public boolean someShareAHost() {
        return count() < names.size();
    }

    public int hostOf(int rank) {
        return hostOfRank[rank];
    }

    /** In ascending order. */
    public List<Integer> ranksOn(int host) {
        return ranksOfHost.get(host);
    }

    /** How many lower ranks share this rank's host. */
    public int rankOnNode(int rank) {
        return ranksOnNode[rank];
    }
}
