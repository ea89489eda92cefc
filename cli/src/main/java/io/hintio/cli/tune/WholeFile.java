package io.hintio.cli.tune;

import java.util.ArrayList;
import java.util.List;

/**
 * The result of measuring all proposed hints together against no hints, in new trials. These are the gains that the
 * user will see.
 */
record WholeFile(List<Comparison> comparisons) {
    List<String> hintFileLines() {
        List<String> lines = new ArrayList<>(List.of("# This whole file, measured again against no hints:"));
        comparisons.forEach(comparison -> lines.add("#   " + describe(comparison) + "."));
        if (comparisons.stream().anyMatch(comparison -> comparison.gain().isLoss())) {
            lines.add("# To avoid the loss, put a pattern such as *.dat before each hint, for the files that gain.");
        }
        return lines;
    }

    private static String describe(Comparison comparison) {
        if (!comparison.isMeasured()) {
            return comparison.workload().description + ": not measured in the time given";
        }
        Gain gain = comparison.gain();
        if (gain.isBeyondNoise() || gain.isLoss()) {
            return comparison.describe() + (gain.isLoss() ? ": a loss" : ": a gain");
        }
        return comparison.describeRange() + ": within the noise";
    }
}
