package io.hintio.group.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a binomial tree. Each subtree is a range of consecutive ranks, so values combine in rank order.
 * The tree has two roots, one for each half of the ranks. They are each other's parent and swap their contributions,
 * which saves one hop compared with a single root.
 *
 * @param children in ascending order
 */
record Tree(int parent, boolean root, List<Integer> children) {
    static Tree of(int rank, int size) {
        int half = Integer.highestOneBit(size - 1);
        boolean root = rank == 0 || rank == half;
        int span = root ? half : Integer.lowestOneBit(rank);
        List<Integer> children = new ArrayList<>();
        for (int distance = 1; distance < span && rank + distance < size; distance *= 2) {
            children.add(rank + distance);
        }
        return new Tree(root ? half - rank : rank - span, root, List.copyOf(children));
    }
}
