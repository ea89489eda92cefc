package io.hintio.spark;

import static io.hintio.spark.Counts.OPENS;
import static io.hintio.spark.Counts.READS;
import static io.hintio.spark.Counts.READ_BYTES;
import static io.hintio.spark.Counts.READ_NANOS;
import static io.hintio.spark.Counts.WRITES;
import static io.hintio.spark.Counts.WRITE_NANOS;
import static io.hintio.spark.Counts.WRITTEN_BYTES;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Words an application's counters, and the advice that they call for. */
final class Summary {
    /** Below this many, a change would save too little to be worth a line. */
    private static final long MIN_CALLS = 200;

    private static final long SMALL_FILE_BYTES = 1 << 20;
    private static final long SMALL_CALL_BYTES = 1 << 20;
    private static final long SLOW_CALL_NANOS = 500_000;
    private static final long CALLS_OF_A_LONG_FILE = 16;

    private Summary() {}

    /** In local mode the driver's counters are all that there are. */
    static String of(Counts driver, Collection<Counts> executors) {
        Counts all = executors.stream().reduce(driver, Counts::plus);
        List<String> lines = new ArrayList<>();
        lines.add(
                "hintio summary of the driver" + (executors.isEmpty() ? "" : " and " + executors.size() + " executors")
                        + ": " + all.get(OPENS) + " files opened");
        lines.add(transfers("read", all.get(READ_BYTES), all.get(READS), all.get(READ_NANOS)));
        lines.add(transfers("wrote", all.get(WRITTEN_BYTES), all.get(WRITES), all.get(WRITE_NANOS)));
        all.byMount().forEach((mount, counts) -> {
            lines.add("mount " + mount + ": read " + size(counts.get(READ_BYTES)) + ", wrote "
                    + size(counts.get(WRITTEN_BYTES)));
            lines.add(nameCalls(counts).entrySet().stream()
                    .map(call -> call.getKey() + " " + call.getValue())
                    .collect(Collectors.joining(", ", "  calls about names: ", "")));
        });
        advice(all).forEach(line -> lines.add("advice: " + line));
        return String.join("\n  ", lines);
    }

    private static List<String> advice(Counts all) {
        if (all.get(OPENS) == 0) {
            return List.of("no file went through hintio, which serves only file: and cephfs: paths");
        }
        List<String> advice = new ArrayList<>();
        all.byMount().forEach((mount, counts) -> {
            long opens = counts.get("open");
            long bytes = counts.get(READ_BYTES) + counts.get(WRITTEN_BYTES);
            if (opens >= MIN_CALLS && bytes / opens < SMALL_FILE_BYTES) {
                advice.add("an open on " + mount + " moved " + size(bytes / opens) + " on average. For fewer and larger"
                        + " files, repartition by the partition columns before a write, or use fewer partitions");
            }
            long lists = counts.get("list");
            if (lists >= MIN_CALLS && lists > opens) {
                advice.add(
                        lists + " directories were listed on " + mount + ", for " + opens + " opens. Spark lists only"
                                + " the partitions that a query needs if the table is in its catalog");
            }
        });
        adviseBuffer(all.get(READ_BYTES), all.get(READS), all.get(READ_NANOS), all, "ind_rd_buffer_size", advice);
        adviseBuffer(all.get(WRITTEN_BYTES), all.get(WRITES), all.get(WRITE_NANOS), all, "ind_wr_buffer_size", advice);
        return advice;
    }

    /** A larger buffer pays if files take many calls each, and those are small and slow. */
    private static void adviseBuffer(long bytes, long calls, long nanos, Counts all, String hint, List<String> advice) {
        if (calls >= Math.max(MIN_CALLS, CALLS_OF_A_LONG_FILE * all.get(OPENS))
                && bytes / calls < SMALL_CALL_BYTES
                && nanos / calls >= SLOW_CALL_NANOS) {
            advice.add(String.format(
                    Locale.ROOT,
                    "%d calls took %.1f ms for %s each. Try spark.hadoop.fs.hintio.hint.%s=8M",
                    calls,
                    nanos / 1e6 / calls,
                    size(bytes / calls),
                    hint));
        }
    }

    private static Map<String, Long> nameCalls(Counts mount) {
        Map<String, Long> calls = new TreeMap<>(mount.values());
        calls.keySet().removeAll(List.of(READ_BYTES, WRITTEN_BYTES));
        return calls;
    }

    private static String transfers(String verb, long bytes, long calls, long nanos) {
        return String.format(
                Locale.ROOT, "%s %s in %d calls, which took %.1f s", verb, size(bytes), calls, nanos / 1e9);
    }

    private static String size(long bytes) {
        int unit = bytes < 1024 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), " KMGTPE".charAt(unit));
    }
}
