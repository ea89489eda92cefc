package io.hintio.internal.report;

import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.HintTable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A hint that the counters call for.
 *
 * @param line the line for a hint file, which ROMIO reads alike or ignores
 * @param reason the numbers
 */
record Suggestion(String line, String reason) {
    /** Below these, a change would save too little to be worth a line. */
    static final long MIN_CALLS = 64;

    private static final long MIN_WASTED_BYTES = 16L << 20;

    /** Storage that was slower than both of these spent its time on round trips, so fewer calls would pay. */
    private static final double SLOW_CALLS_PER_SECOND = 10_000;

    private static final double SLOW_MIB_PER_SECOND = 500;

    private static final long SMALL_CALL_BYTES = 64L << 10;
    private static final long LARGE_BUFFER_BYTES = 4L << 20;
    private static final long WASTE_FACTOR = 8;

    private static final long WORTH_STRIPING_BYTES = 1L << 30;

    /** They keep a file of one stripe on one server. CephFS spreads even such a file over objects on many. */
    private static final Set<String> ONE_SERVER_PER_STRIPE = Set.of("lustre", "beegfs");

    static List<Suggestion> from(ClosedFile file) {
        Stats stats = file.stats();
        Hints hints = file.hints();
        return Stream.of(
                        of(stats.reads(), hints, "read", HintTable.IND_RD_BUFFER_SIZE.name()),
                        of(stats.writes(), hints, "write", HintTable.IND_WR_BUFFER_SIZE.name()),
                        moreStripes(file))
                .flatMap(Optional::stream)
                .toList();
    }

    /** A layout is set when the file is created, so only an open that could create it can take the hint. */
    private static Optional<Suggestion> moreStripes(ClosedFile file) {
        String key = HintTable.STRIPING_FACTOR.name();
        long written = file.stats().writes().movedBytes();
        boolean creates = file.modes().contains(Mode.CREATE) || file.modes().contains(Mode.REPLACE);
        boolean oneServer = ONE_SERVER_PER_STRIPE.contains(file.hints().fileSystem())
                && file.hints()
                        .get(key)
                        .filter(hint -> hint.value().equals("1"))
                        .isPresent();
        return creates && oneServer && written >= WORTH_STRIPING_BYTES
                ? Optional.of(new Suggestion(key + " 4", written + " bytes went to one stripe, and so to one server"))
                : Optional.empty();
    }

    private static Optional<Suggestion> of(Stats.Transfers traffic, Hints hints, String verb, String bufferKey) {
        // An aggregator moves other ranks' bytes, so its own numbers say nothing of these hints.
        if (traffic.calls() == 0 || applied(hints, "romio_cb_" + verb).isPresent()) {
            return Optional.empty();
        }
        String sievingKey = "romio_ds_" + verb;
        String sieving = hints.get(sievingKey).map(Hint::value).orElse("");
        if (traffic.movedBytes() > WASTE_FACTOR * traffic.requestedBytes()
                && traffic.movedBytes() - traffic.requestedBytes() >= MIN_WASTED_BYTES) {
            String reason = traffic.movedBytes() + " bytes were moved for " + traffic.requestedBytes() + " asked for";
            if (applied(hints, "direct_" + verb).filter("true"::equals).isPresent()) {
                return Optional.of(new Suggestion("direct_" + verb + " false", reason));
            }
            if (sieving.equals("enable")) {
                return Optional.of(new Suggestion(sievingKey + " automatic", reason));
            }
        }
        long meanBytes = traffic.movedBytes() / traffic.calls();
        double seconds = traffic.time().toNanos() / 1e9;
        double mibPerSecond = traffic.movedBytes() / seconds / (1 << 20);
        if (traffic.calls() < MIN_CALLS
                || traffic.calls() / seconds > SLOW_CALLS_PER_SECOND
                || mibPerSecond > SLOW_MIB_PER_SECOND) {
            return Optional.empty();
        }
        String reason = String.format(
                Locale.ROOT, "%d %ss averaged %d bytes, at %.1f MiB/s", traffic.calls(), verb, meanBytes, mibPerSecond);
        long buffer = applied(hints, bufferKey).map(Long::parseLong).orElse(LARGE_BUFFER_BYTES);
        if (buffer < LARGE_BUFFER_BYTES && meanBytes > buffer / 2 && meanBytes <= buffer) {
            return Optional.of(new Suggestion(bufferKey + " " + LARGE_BUFFER_BYTES, reason));
        }
        // Writes are sieved unasked only in a file that has one handle.
        boolean unsieved = sieving.equals("disable") || (verb.equals("write") && sieving.equals("automatic"));
        if (unsieved && meanBytes < SMALL_CALL_BYTES) {
            return Optional.of(new Suggestion(sievingKey + " enable", reason + "; it merges those of a batch or view"));
        }
        return Optional.empty();
    }

    private static Optional<String> applied(Hints hints, String key) {
        return hints.get(key)
                .filter(hint -> hint.status() == Hint.Status.APPLIED)
                .map(Hint::value);
    }
}
