package io.hintio.internal.array;

import io.hintio.core.internal.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A range of the file in which the stretches of all pieces recur at one distance, as those of record variables do. Only
 * its first turn needs to be merged and checked, however many follow.
 */
record Recurrence(long start, long period, long turns) {
    /** Fewer are merged as quickly one by one. */
    private static final int MIN_TURNS = 8;

    /** The pieces as one. Null if nothing recurs, or if too many stretches are left to merge. */
    static @Nullable Piece merge(List<Piece> pieces) {
        List<Recurrence> ranges = covering(pieces.stream().map(Piece::layout).toList());
        if (ranges.size() == 1) {
            return null;
        }
        List<Piece> merged = new ArrayList<>();
        long stretches = 0;
        for (Recurrence range : ranges) {
            Merge turn = new Merge(pieces, range.start, range.start + range.period);
            if (!turn.isDone()) {
                merged.add(turn.nextPiece(range.turns, range.period));
            }
            stretches += turn.passed();
            if (stretches >= Merge.MAX_STRETCHES) {
                return null;
            }
        }
        return Piece.joined(merged);
    }

    /** Divides the whole file. What lies before, between and after the recurrences are ranges of one turn. */
    private static List<Recurrence> covering(List<Layout> layouts) {
        long period = layouts.stream().mapToLong(Layout::period).max().orElse(0);
        long[] edges = layouts.stream()
                .flatMapToLong(layout -> LongStream.of(layout.start(), layout.end()))
                .sorted()
                .toArray();
        List<Recurrence> ranges = new ArrayList<>();
        long covered = 0;
        for (int i = 1; period > 0 && i < edges.length; i++) {
            long start = edges[i - 1];
            long turns = (edges[i] - start) / period;
            if (turns >= MIN_TURNS && allRecur(layouts, start, period)) {
                ranges.add(new Recurrence(covered, start - covered, 1));
                ranges.add(new Recurrence(start, period, turns));
                covered = start + turns * period;
            }
        }
        ranges.add(new Recurrence(covered, Long.MAX_VALUE - covered, 1));
        return ranges;
    }

    /** Whether every layout that spans this offset has the period. */
    private static boolean allRecur(List<Layout> layouts, long offset, long period) {
        return layouts.stream()
                .allMatch(layout -> layout.period() == period || offset < layout.start() || offset >= layout.end());
    }
}
