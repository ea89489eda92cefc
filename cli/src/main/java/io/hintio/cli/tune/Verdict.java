package io.hintio.cli.tune;

import java.util.List;
import java.util.Locale;

/**
 * What was found for one knob.
 *
 * @param value its most promising candidate
 * @param baselineSeconds the median time of a trial without it
 */
record Verdict(Knob knob, String value, double baselineSeconds, Gain gain) {
    /** Comments stand on lines of their own, since ROMIO drops a line that ends in one. */
    List<String> hintFileLines() {
        if (gain.pairs() < Gain.FEWEST_PAIRS) {
            return List.of("# " + knob.hint() + ": not measured in the time given.");
        }
        String measured = String.format(
                Locale.ROOT,
                "%.2f times as fast for %s (%.1f ms before; %d pairs of trials)",
                gain.median(),
                knob.workload().description,
                baselineSeconds * 1000,
                gain.pairs());
        return gain.isBeyondNoise()
                ? List.of(
                        "# " + measured + ",",
                        String.format(Locale.ROOT, "# and at least %.2f times with 99%% confidence.", gain.floor()),
                        knob.hint() + " " + value)
                : List.of(
                        "# " + knob.hint() + ": no gain beyond the noise. The best value, " + value + ", was",
                        "# " + measured + ".");
    }
}
