package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.HintTable.ACCESS_STYLE;
import static io.hintio.core.internal.hints.HintTable.CB_BLOCK_SIZE;
import static io.hintio.core.internal.hints.HintTable.CB_BUFFER_SIZE;
import static io.hintio.core.internal.hints.HintTable.HINTIO_DRIVER;
import static io.hintio.core.internal.hints.HintTable.ROMIO_CB_READ;
import static io.hintio.core.internal.hints.HintTable.ROMIO_CB_WRITE;
import static io.hintio.core.internal.hints.HintTable.ROMIO_FILESYSTEM_TYPE;
import static io.hintio.core.internal.hints.HintTable.ROMIO_MIN_FDOMAIN_SIZE;
import static io.hintio.core.internal.hints.HintTable.STRIPING_UNIT;

import io.hintio.core.Hint;
import io.hintio.core.Hint.Source;
import io.hintio.core.Hint.Status;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintKey.Trait;
import io.hintio.core.internal.text.Printable;
import io.hintio.core.internal.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides for each merged hint whether it is applied to one file. */
final class HintReport {
    private static final Set<HintKey<?>> TWO_PHASE_ONLY = Set.of(CB_BUFFER_SIZE, CB_BLOCK_SIZE, ROMIO_MIN_FDOMAIN_SIZE);
    private static final Set<AccessStyle> IDLE_STYLES = Set.of(AccessStyle.READ_MOSTLY, AccessStyle.WRITE_MOSTLY);

    private final MergedHints hints;
    private final FileFacts file;
    private final Info actual;

    HintReport(MergedHints hints, FileFacts file) {
        this.hints = hints;
        this.file = file;
        this.actual = Info.of(ROMIO_FILESYSTEM_TYPE.name(), file.fileSystem()).withAll(file.actual());
    }

    Hints build() {
        List<Hint> all = new ArrayList<>();
        for (HintKey<?> key : HintTable.rows()) {
            Entry entry = hints.entry(key);
            Optional<String> real = actual.get(key.name());
            boolean listedOnlyIfSet = key.is(Trait.OUTPUT) || key.is(Trait.FOREIGN);
            if (key.is(Trait.OUTPUT) && real.isPresent()) {
                all.add(reported(key.name(), real.get()));
            } else if (!listedOnlyIfSet || hints.source(key) != Source.DEFAULT) {
                all.add(known(key, entry, real.orElse(entry.text())));
            }
        }
        actual.asMap().forEach((name, value) -> {
            if (HintTable.find(name).isEmpty()) {
                all.add(reported(name, value));
            }
        });
        for (Entry entry : hints.unknown()) {
            if (actual.get(entry.name()).isEmpty()) {
                String reason = HintTable.find(entry.name()).isEmpty()
                        ? "not a known hint" + Spelling.suggestion(entry.name(), HintTable.names())
                        : "ROMIO does not know this spelling, and HINTIO_HINT_SYNTAX is romio";
                all.add(hint(entry, entry.text(), Status.UNUSED, reason));
            }
        }
        List<String> warnings = new ArrayList<>(hints.warnings());
        file.refused().forEach((hint, reason) -> warnings.add(hints.warnRefused(hint, reason)));
        file.warnings().forEach(warning -> warnings.add(Printable.of(warning)));
        return new Hints(file.driver(), file.fileSystem(), all, warnings);
    }

    private Hint known(HintKey<?> key, Entry entry, String value) {
        if (!entry.valid()) {
            return hint(entry, value, Status.INVALID, entry.remark());
        }
        Optional<String> unused = Optional.ofNullable(file.refused().get(key.name()))
                .or(() -> key.effect.unusedBecause(file))
                .or(() -> unusedByValue(key))
                .or(() -> LayoutReport.notTaken(key, entry.text(), file));
        boolean replaced = !value.equals(entry.text()) && hints.source(key) != Source.DEFAULT;
        boolean alignsOnly = key.equals(STRIPING_UNIT) && !LayoutReport.isStriped(file);
        List<String> reasons = Stream.of(
                        unused.orElse(alignsOnly ? "here it only aligns the ranges of a group's aggregators" : ""),
                        replaced ? entry.text() + " was asked for" : "",
                        entry.remark())
                .filter(reason -> !reason.isEmpty())
                .toList();
        return hint(entry, value, unused.isPresent() ? Status.UNUSED : Status.APPLIED, String.join("; ", reasons));
    }

    private Optional<String> unusedByValue(HintKey<?> key) {
        if (key.equals(ACCESS_STYLE) && IDLE_STYLES.containsAll(hints.get(ACCESS_STYLE))) {
            return Optional.of("it names no order of access, and neither read_once nor write_once");
        }
        if (key.equals(HINTIO_DRIVER) && !hints.get(HINTIO_DRIVER).equalsIgnoreCase(file.driver())) {
            return Optional.of(file.driver() + " was selected by priority");
        }
        boolean noTwoPhase = hints.get(ROMIO_CB_READ) == Toggle.DISABLE && hints.get(ROMIO_CB_WRITE) == Toggle.DISABLE;
        return noTwoPhase && TWO_PHASE_ONLY.contains(key)
                ? Optional.of("romio_cb_read and romio_cb_write are both disabled")
                : Optional.empty();
    }

    private static Hint reported(String name, String value) {
        return new Hint(name, Printable.of(value), Source.DEFAULT, "", Status.APPLIED, "reported by hintio");
    }

    private static Hint hint(Entry entry, String value, Status status, String reason) {
        Origin origin = entry.origin();
        return new Hint(
                Printable.of(entry.name()),
                Printable.of(value),
                origin.level().source,
                origin.where(),
                status,
                Printable.of(reason));
    }
}
