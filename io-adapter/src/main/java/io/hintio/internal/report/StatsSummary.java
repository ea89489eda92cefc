package io.hintio.internal.report;

import io.hintio.core.Hints;
import io.hintio.core.Setting;
import io.hintio.core.Stats;
import io.hintio.core.internal.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps the busiest files of one {@code HintIO}, and words them and the totals for its close. */
public final class StatsSummary {
    public static final Setting<Boolean> STATS = Setting.bool(
            "STATS",
            false,
            "Print the counters to standard error at close or exit, with a hint if the numbers call for one.");

    public static final List<Setting<?>> SETTINGS = List.of(STATS);

    private static final int MAX_FILES = 10;

    private final LongSupplier nanoClock;

    // Guarded by this. The busiest first.
    private final List<BusyFile> busiest = new ArrayList<>();

    /** The first reason given for each hint-file line. There are only a few such lines. */
    private final Map<String, String> suggestions = new LinkedHashMap<>();

    private final Map<String, MountUse> useByMount = new HashMap<>();

    private record BusyFile(String name, String servedBy, Stats stats) {
        Duration time() {
            return stats.reads().time().plus(stats.writes().time());
        }
    }

    public StatsSummary(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    public synchronized void fileClosed(ClosedFile file) {
        String printable = Printable.of(file.name());
        Hints hints = file.hints();
        busiest.add(new BusyFile(printable, hints.driver() + ", " + hints.fileSystem(), file.stats()));
        busiest.sort(Comparator.comparing(BusyFile::time).reversed());
        if (busiest.size() > MAX_FILES) {
            busiest.remove(MAX_FILES);
        }
        for (Suggestion suggestion : Suggestion.from(file)) {
            suggestions.putIfAbsent(suggestion.line(), printable + ": " + suggestion.reason());
        }
        useOf(file.mount()).add(file, nanoClock.getAsLong());
    }

    private MountUse useOf(String mountPoint) {
        return useByMount.computeIfAbsent(mountPoint, point -> new MountUse());
    }

    /** {@code isLocal} tells the mounts on which a call about a name is no round trip, and so needs no advice. */
    public synchronized String text(Stats total, Predicate<Stats.Mount> isLocal) {
        List<String> lines = new ArrayList<>();
        lines.add("hintio stats: opens " + total.opens() + ", syncs " + total.syncs() + ", locks " + total.locks());
        describe(total, "  ", lines);
        total.mounts().forEach(mount -> describe(mount, lines));
        if (total.opens() > busiest.size()) {
            lines.add("  the " + busiest.size() + " files with the most time in calls:");
        }
        for (BusyFile file : busiest) {
            lines.add("  file " + file.name + " (" + file.servedBy + ")");
            describe(file.stats, "    ", lines);
        }
        List<Stats.Mount> remote =
                total.mounts().stream().filter(isLocal.negate()).toList();
        remote.forEach(mount -> lines.addAll(useOf(mount.point()).dominantNames(mount)));
        suggestions.forEach((line, reason) -> lines.add(tryHint(line, reason)));
        for (Stats.Mount mount : remote) {
            String where = "mount " + Printable.of(mount.point()) + ": ";
            useOf(mount.point()).keepOpen().ifPresent(hint -> lines.add(tryHint(hint.line(), where + hint.reason())));
        }
        return String.join("\n", lines) + "\n";
    }

    private static String tryHint(String line, String reason) {
        return "  try the hint \"" + line + "\" (" + reason + ")";
    }

    private static void describe(Stats.Mount mount, List<String> lines) {
        long calls =
                mount.nameCalls().values().stream().mapToLong(Long::longValue).sum();
        if (calls == 0) {
            return;
        }
        lines.add("  mount " + Printable.of(mount.point()) + " (" + Printable.of(mount.type()) + "): read "
                + mount.readBytes() + " bytes, wrote " + mount.writtenBytes() + " bytes");
        lines.add(mount.nameCalls().entrySet().stream()
                .filter(kind -> kind.getValue() > 0)
                .map(kind -> kind.getKey() + " " + kind.getValue())
                .collect(Collectors.joining(", ", "    names: " + calls + " calls: ", "")));
    }

    private static void describe(Stats stats, String indent, List<String> lines) {
        describe(indent + "read:  ", stats.reads(), lines);
        describe(indent + "write: ", stats.writes(), lines);
    }

    private static void describe(String label, Stats.Transfers transfers, List<String> lines) {
        if (transfers.requests() == 0 && transfers.calls() == 0) {
            return;
        }
        lines.add(String.format(
                Locale.ROOT,
                "%s%d requests for %d bytes; %d calls moved %d bytes in %.1f ms",
                label,
                transfers.requests(),
                transfers.requestedBytes(),
                transfers.calls(),
                transfers.movedBytes(),
                transfers.time().toNanos() / 1e6));
        List<Long> sizes = transfers.requestSizes();
        if (transfers.requests() > 0) {
            lines.add(IntStream.range(0, sizes.size())
                    .filter(i -> sizes.get(i) > 0)
                    .mapToObj(
                            i -> sizes.get(i) + (i == sizes.size() - 1 ? " over " + size(i - 1) : " up to " + size(i)))
                    .collect(Collectors.joining(", ", " ".repeat(label.length()) + "sizes: ", "")));
        }
    }

    private static String size(int powerOfTwo) {
        return (1 << (powerOfTwo % 10)) + " "
                + List.of("B", "KiB", "MiB", "GiB").get(powerOfTwo / 10);
    }
}
