package io.hintio.netcdf;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.array.Gaps;
import io.hintio.internal.array.Tally;
import io.hintio.netcdf.Header.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What has been written that readers cannot see yet: the variables of fixed size until the file has its header, and the
 * records beyond the header's count. All ranks keep the same account, but for their own parts.
 */
final class Progress {
    private final Header header;
    private final Map<Integer, Tally> tallies = new HashMap<>();
    private final Map<Integer, List<Layout>> own = new HashMap<>();
    private final Map<Boolean, List<Entry>> byHavingRecords;

    /** For each of those lists, where a gap was last found. */
    private final Map<Boolean, Integer> lastGap = new HashMap<>();

    private volatile boolean hasHeader;
    private volatile long shownRecords;
    private volatile long records;

    Progress(Header header, boolean hasHeader, long records) {
        this.header = header;
        this.byHavingRecords = header.variables().stream().collect(Collectors.partitioningBy(Entry::hasRecords));
        this.hasHeader = hasHeader;
        this.shownRecords = records;
        this.records = records;
    }

    boolean hasHeader() {
        return hasHeader;
    }

    long shownRecords() {
        return shownRecords;
    }

    /** With those that have only been begun. */
    long records() {
        return records;
    }

    boolean isAllShown() {
        return hasHeader && records == shownRecords;
    }

    /** The variables of which something is not shown: those with records, or else those without. */
    List<Entry> hidden(boolean withRecords) {
        return (withRecords ? records == shownRecords : hasHeader)
                ? List.of()
                : requireNonNull(byHavingRecords.get(withRecords));
    }

    /**
     * Whether one of the {@link #hidden} variables has too few elements. The search goes on from where the last one
     * ended, so that a call for each of many variables does not look at them all.
     */
    boolean certainlyHasGaps(boolean withRecords) {
        List<Entry> variables = hidden(withRecords);
        int first = lastGap.getOrDefault(withRecords, 0);
        for (int passed = 0; passed < variables.size(); passed++) {
            int index = (first + passed) % variables.size();
            if (gapsOf(variables.get(index)).areCertain()) {
                lastGap.put(withRecords, index);
                return true;
            }
        }
        return false;
    }

    /** Those of a variable's positions that are not shown. */
    Layout hiddenOf(Entry variable, Layout positions) {
        return positions.within(firstHidden(variable), Long.MAX_VALUE);
    }

    Gaps gapsOf(Entry variable) {
        return new Gaps(
                firstHidden(variable),
                variable.slabElements() * (variable.hasRecords() ? records : 1),
                tallies.getOrDefault(variable.id(), Tally.NONE),
                own.getOrDefault(variable.id(), List.of()));
    }

    /** Both arguments hold only positions that are not shown. */
    void wrote(Claims all, Map<Integer, List<Layout>> ownPositions) {
        records = Math.max(records, all.records());
        all.variables().forEach((id, claim) -> tallies.merge(id, claim.tally(), Tally::plus));
        ownPositions.forEach((id, layouts) -> layouts.stream()
                .filter(positions -> positions.size() > 0)
                .forEach(positions ->
                        own.computeIfAbsent(id, none -> new ArrayList<>()).add(positions)));
    }

    /** Notes that the header is in the file, with or without the new records. */
    void shown(boolean withRecords) {
        hasHeader = true;
        shownRecords = withRecords ? records : shownRecords;
        tallies.keySet()
                .removeIf(id -> withRecords || !header.variables().get(id).hasRecords());
        own.keySet().retainAll(tallies.keySet());
    }

    private long firstHidden(Entry variable) {
        long slabsShown = hasHeader ? 1 : 0;
        return variable.slabElements() * (variable.hasRecords() ? shownRecords : slabsShown);
    }
}
