package io.hintio.internal.report;

import io.hintio.core.Hint;
import io.hintio.core.Mode;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Printable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the files of one mount add up to, which no single file's numbers show. Its owner guards it. */
final class MountUse {
    /** The value of {@code hintio_keep_open} whose saving is counted. */
    private static final Duration KEEP_OPEN = Duration.ofSeconds(30);

    /** When each descriptor that the hint would now be keeping was opened, the oldest first. */
    private final Map<Path, Long> kept = new LinkedHashMap<>();

    private long readOnlyOpens;
    private long repeatedOpens;
    private long dataCalls;

    void add(ClosedFile file, long nowNanos) {
        Stats stats = file.stats();
        dataCalls += stats.reads().calls() + stats.writes().calls() + stats.syncs() + stats.locks();
        if (!file.modes().contains(Mode.READ) || file.modes().contains(Mode.DELETE_ON_CLOSE)) {
            kept.remove(file.path());
        } else if (couldShare(file)) {
            countOpen(file.path(), nowNanos);
        }
    }

    /** Whoever has set the hint, even to 0, has already decided how much staleness is fine. */
    private static boolean couldShare(ClosedFile file) {
        boolean unset = file.hints()
                .get(HintTable.HINTIO_KEEP_OPEN.name())
                .filter(hint -> hint.source() != Hint.Source.DEFAULT)
                .isEmpty();
        return unset && file.ranks() == 1 && !file.modes().contains(Mode.NO_FOLLOW);
    }

    private void countOpen(Path path, long nowNanos) {
        readOnlyOpens++;
        Long openedAt = kept.get(path);
        if (openedAt != null && nowNanos - openedAt <= KEEP_OPEN.toNanos()) {
            repeatedOpens++;
            return;
        }
        kept.remove(path);
        if (kept.size() >= HintTable.MAX_KEPT_OPEN) {
            kept.remove(kept.keySet().iterator().next());
        }
        kept.put(path, nowNanos);
    }

    /** {@code hintio_keep_open}, if it would have saved most of the read-only opens. */
    Optional<Suggestion> keepOpen() {
        if (repeatedOpens < Suggestion.MIN_CALLS || 2 * repeatedOpens <= readOnlyOpens) {
            return Optional.empty();
        }
        long seconds = KEEP_OPEN.toSeconds();
        return Optional.of(new Suggestion(
                HintTable.HINTIO_KEEP_OPEN.name() + " " + seconds + "s",
                repeatedOpens + " of " + readOnlyOpens + " read-only opens repeated a recent one; with it, a reader may"
                        + " miss another program's change for up to " + seconds + " s"));
    }

    /** Lines that name the mount, if most of its calls were about names. */
    List<String> dominantNames(Stats.Mount mount) {
        long nameCalls =
                mount.nameCalls().values().stream().mapToLong(Long::longValue).sum();
        if (nameCalls < Suggestion.MIN_CALLS || nameCalls <= dataCalls) {
            return List.of();
        }
        Map.Entry<String, Long> commonest = mount.nameCalls().entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .orElseThrow();
        return List.of(
                "  calls about names dominate on mount " + Printable.of(mount.point()) + ": " + nameCalls + " of "
                        + (nameCalls + dataCalls) + " calls, most often " + commonest.getKey() + " ("
                        + commonest.getValue() + ")",
                "    each may be a round trip, so make many at once, or use fewer and larger files");
    }
}
