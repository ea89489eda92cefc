package io.hintio.bench;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One comparison of the table.
 *
 * @param topic the word that selects it on the command line
 * @param peers hintio is compared with the best of these in each round
 * @param target the ratio aimed for, or 0 if the row only informs
 * @param floor a small program that does only the work, if there is one
 */
record Row(
        String topic,
        String work,
        Trial ours,
        String peerName,
        List<Trial> peers,
        Measure measure,
        double target,
        @Nullable Trial floor) {
    Row(String topic, String work, Trial ours, String peerName, List<Trial> peers, Measure measure, double target) {
        this(topic, work, ours, peerName, peers, measure, target, null);
    }

    Row withFloor(Trial least) {
        return new Row(topic, work, ours, peerName, peers, measure, target, least);
    }

    /** What is compared, and in which unit it is shown. */
    enum Measure {
        THOUSANDS("k/s", false, figures -> figures.rate() / 1e3),
        MIB("MiB/s", false, Trial.Figures::rate),
        PASSES("passes/s", false, Trial.Figures::rate),
        MILLIS("ms", true, figures -> 1e3 / figures.rate()),
        CPU("µs", true, Trial.Figures::cpuMicros),
        P99("µs", true, Trial.Figures::p99Micros),
        BYTES("B", true, Trial.Figures::allocatedBytes),
        KIB("KiB", true, figures -> figures.allocatedBytes() / 1024);

        final String unit;
        final boolean isCost;

        @SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
        final ToDoubleFunction<Trial.Figures> of;

        Measure(String unit, boolean isCost, ToDoubleFunction<Trial.Figures> of) {
            this.unit = unit;
            this.isCost = isCost;
            this.of = of;
        }
    }

    Stream<Trial> trials() {
        return Stream.of(Stream.of(ours), peers.stream(), Stream.ofNullable(floor))
                .flatMap(trials -> trials);
    }

    /**
     * Takes the ratio within each round, and then the median of those ratios. The two sides of a round run close
     * together in time, so a change in the machine's speed affects both.
     */
    Result result(List<Map<Trial, Trial.Figures>> rounds) {
        double[] own = rounds.stream().mapToDouble(round -> figure(round, ours)).toArray();
        double[] peer = rounds.stream().mapToDouble(this::bestPeer).toArray();
        double[] ratios = sortedRatios(rounds, ours);
        double ofFloor = floor == null ? Double.NaN : median(sortedRatios(rounds, floor));
        return new Result(
                this, median(own), median(peer), median(ratios), ratios[0], ratios[ratios.length - 1], ofFloor);
    }

    private double[] sortedRatios(List<Map<Trial, Trial.Figures>> rounds, Trial trial) {
        return rounds.stream()
                .mapToDouble(round -> figure(round, trial) / bestPeer(round))
                .sorted()
                .toArray();
    }

    boolean isMetBy(double ratio) {
        return target == 0 || (measure.isCost ? ratio <= target : ratio >= target);
    }

    private double bestPeer(Map<Trial, Trial.Figures> round) {
        var figures = peers.stream().mapToDouble(peer -> figure(round, peer)).summaryStatistics();
        return measure.isCost ? figures.getMin() : figures.getMax();
    }

    private double figure(Map<Trial, Trial.Figures> round, Trial trial) {
        return measure.of.applyAsDouble(requireNonNull(round.get(trial)));
    }

    static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The medians of a row, the spread of its ratio, and the floor's ratio to the same peer, or NaN. */
    record Result(Row row, double ours, double peer, double ratio, double lowest, double highest, double ofFloor) {}
}
