package io.hintio.cli.tune;

import java.util.List;
import java.util.Locale;

/**
 * The result of timing one workload with and without some hints.
 *
 * @param baselineSeconds the median time of a trial without them
 */
record Comparison(Workload workload, double baselineSeconds, Gain gain) {
    boolean isMeasured() {
        return gain.pairs() >= Gain.FEWEST_PAIRS;
    }

    String describe() {
        return String.format(
                Locale.ROOT,
                "%.2f times as fast for %s (%.1f ms before; %d pairs of trials)",
                gain.median(),
                workload.description,
                baselineSeconds * 1000,
                gain.pairs());
    }

    /** For a result within the noise, whose median alone would read as a gain or a loss. */
    String describeRange() {
        return String.format(
                Locale.ROOT,
                "somewhere from %.2f to %.2f times as fast for %s (%d pairs of trials)",
                gain.floor(),
                gain.ceiling(),
                workload.description,
                gain.pairs());
    }

    /** The comments above a hint that is proposed. */
    List<String> evidence() {
        return List.of(
                "# " + describe() + ",",
                String.format(Locale.ROOT, "# and at least %.2f times with 99%% confidence.", gain.floor()));
    }
}
