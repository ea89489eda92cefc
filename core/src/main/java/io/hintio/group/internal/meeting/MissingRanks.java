package io.hintio.group.internal.meeting;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ranks that have not arrived at a meeting. Its text names the first few. */
record MissingRanks(List<Integer> ranks) {
    private static final int MAX_NAMED = 10;

    static MissingRanks of(int size, Set<Integer> present) {
        return new MissingRanks(IntStream.range(0, size)
                .boxed()
                .filter(rank -> !present.contains(rank))
                .toList());
    }

    boolean isEmpty() {
        return ranks.isEmpty();
    }

    @Override
    public String toString() {
        String named = ranks.stream().limit(MAX_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
        String more = ranks.size() > MAX_NAMED ? " and " + (ranks.size() - MAX_NAMED) + " more" : "";
        return (ranks.size() == 1 ? "rank " : "ranks ") + named + more;
    }
}
