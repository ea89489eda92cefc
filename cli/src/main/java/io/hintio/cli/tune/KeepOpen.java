package io.hintio.cli.tune;

import io.hintio.core.Info;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The hint {@code hintio_keep_open}. Unlike the other hints it changes what a reader sees, so a gain alone does not put
 * it in force: the user has to accept the staleness.
 *
 * @param directory the absolute path below which the hint is to hold
 * @param accepted the staleness that the user accepts; zero if none
 */
record KeepOpen(Path directory, Duration accepted) {
    private static final String HINT = "hintio_keep_open";
    private static final Duration OFFERED = Duration.ofSeconds(30);

    Info hint() {
        return Info.of(HINT, seconds() + "s");
    }

    private long seconds() {
        return (accepted.isZero() ? OFFERED : accepted).toSeconds();
    }

    List<String> hintFileLines(Comparison comparison) {
        if (!comparison.gain().isBeyondNoise()) {
            return new Verdict(new Knob(HINT, Workload.REOPEN, List.of(hint())), hint(), comparison).hintFileLines();
        }
        List<String> lines = new ArrayList<>(comparison.evidence());
        lines.add("# With it, for up to " + seconds()
                + " s, an open may give a file that another program has since changed, replaced or deleted.");
        String line = pattern() + " " + HINT + " " + seconds() + "s";
        if (accepted.isZero()) {
            lines.add("# It is not in force. To accept that, remove the # below, or run tune with --keep-open.");
            line = "# " + line;
        }
        lines.add(line);
        return lines;
    }

    /**
     * The pattern for the files below the directory. A hint file cannot quote a pattern, so spaces and other special
     * characters in the path are replaced by a wildcard.
     */
    private String pattern() {
        String path = directory.toString().replaceAll("[^\\p{L}\\p{N}/._+@%-]+", "*");
        return path.endsWith("/") ? path : path + "/";
    }
}
