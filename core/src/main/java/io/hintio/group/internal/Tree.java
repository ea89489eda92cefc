package io.hintio.group.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a binomial tree. The tree has two roots, which are each other's parent and swap their
 * contributions. That saves one hop compared with a single root.
 */
record Tree(int parent, boolean root, List<Integer> children) {
    /** A tree in which each subtree is a range of consecutive ranks. */
    static Tree of(int rank, int size) {
        int half = Integer.highestOneBit(size - 1);
        boolean root = rank == 0 || rank == half;
        int span = root ? half : Integer.lowestOneBit(rank);
        return new Tree(root ? half - rank : rank - span, root, below(rank, span, size));
    }

    /** A tree within each host, and one among the hosts' lowest ranks. So only those talk to other hosts. */
    static Tree of(int rank, Hosts hosts) {
        if (hosts.count() == 1) {
            return of(rank, hosts.names().size());
        }
        List<Integer> local = hosts.ranksOn(hosts.hostOf(rank));
        int place = hosts.rankOnNode(rank);
        int span = place == 0 ? local.size() : Integer.lowestOneBit(place);
        List<Integer> children = new ArrayList<>();
        below(place, span, local.size()).forEach(child -> children.add(local.get(child)));
        if (place > 0) {
            return new Tree(local.get(place - span), false, children);
        }
        Tree ofHosts = of(hosts.hostOf(rank), hosts.count());
        ofHosts.children.forEach(host -> children.add(hosts.ranksOn(host).get(0)));
        return new Tree(hosts.ranksOn(ofHosts.parent).get(0), ofHosts.root, children);
    }

    private static List<Integer> below(int place, int span, int size) {
        List<Integer> children = new ArrayList<>();
        for (int distance = 1; distance < span && place + distance < size; distance *= 2) {
            children.add(place + distance);
        }
        return children;
    }
}
