package io.hintio.cli.tune;

import io.hintio.core.Info;
import java.util.List;
import java.util.stream.Stream;

/**
 * What was found for one knob.
 *
 * @param best its most promising candidate
 */
record Verdict(Knob knob, Info best, Comparison comparison) {
    /** The hints that go into the file; none unless they gained. */
    Info proposal() {
        return comparison.gain().isBeyondNoise() ? best : Info.empty();
    }

    /**
     * The hint file's lines for this knob. Each comment gets a line of its own, because ROMIO ignores a hint whose line
     * ends in a comment.
     */
    List<String> hintFileLines() {
        if (!comparison.isMeasured()) {
            return List.of("# " + knob.name() + ": not measured in the time given.");
        }
        if (proposal().isEmpty()) {
            String values = String.join(" and ", best.asMap().values());
            return List.of(
                    "# " + knob.name() + ": no gain beyond the noise. The best choice, " + values + ", was",
                    "# " + comparison.describeRange() + ".");
        }
        return Stream.concat(
                        comparison.evidence().stream(),
                        best.asMap().entrySet().stream().map(hint -> hint.getKey() + " " + hint.getValue()))
                .toList();
    }
}
