package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.HintTable.ROMIO_CB_READ;
import static io.hintio.core.internal.hints.HintTable.ROMIO_CB_WRITE;
import static io.hintio.core.internal.hints.HintTable.ROMIO_NO_INDEP_RW;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.internal.hints.Origin.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A hint file as ROMIO understands it, and where that departs from hintio's own reading. */
final class RomioReading {
    private final String name;
    private final byte[] content;
    private final List<RomioLine> lines;
    private final Map<String, RomioLine> firstLines = new LinkedHashMap<>();

    RomioReading(String name, byte[] content) {
        this.name = name;
        this.content = content;
        this.lines = RomioLine.parse(content);
        lines.forEach(line -> firstLines.putIfAbsent(line.key(), line));
    }

    /** The file under {@code HINTIO_HINT_SYNTAX=romio}: ROMIO's values, with a warning for all that it loses. */
    HintSheet sheet(long maxBuffer) {
        HintSheet own = HintSheet.parse(name, content, Long.MAX_VALUE);
        List<Problem> problems = new ArrayList<>(own.problems());
        problems.addAll(differences(own));
        own.rules().forEach(rule -> problems.add(lost(rule.entries().get(0), "path lines are skipped")));

        List<Problem> ofValues = new ArrayList<>();
        Layer layer = new Layer(maxBuffer, ofValues::add);
        List<Entry> plain = new ArrayList<>();
        for (RomioLine line : firstLines.values()) {
            Optional<HintKey<?>> hint = line.hint();
            if (hint.isEmpty() && !line.key().startsWith("#")) {
                plain.addAll(layer.addUnknown(line.key(), line.value(), origin(line)));
            } else if (hint.isPresent()) {
                Optional<String> value =
                        hint.get().romio == RomioType.NONE ? Optional.of(line.value()) : value(hint.get());
                value.ifPresent(text -> plain.addAll(layer.add(line.key(), text, origin(line))));
            }
        }
        List<Integer> told = problems.stream().map(it -> it.origin().line()).toList();
        ofValues.stream().filter(it -> !told.contains(it.origin().line())).forEach(problems::add);
        own.plain().stream()
                .filter(entry -> !isKnownToRomio(entry.name()) && !firstLines.containsKey(entry.name()))
                .forEach(entry -> problems.add(lost(entry, "this line is skipped")));
        return new HintSheet(plain, List.of(), problems);
    }

    private static Problem lost(Entry entry, String what) {
        return new Problem(entry.origin(), what + " under HINTIO_HINT_SYNTAX=romio", "");
    }

    static boolean isKnownToRomio(String name) {
        return HintTable.find(name).stream().anyMatch(key -> key.romio != RomioType.NONE);
    }

    /** The lines that abort ROMIO or leave it with another value than hintio has. */
    List<Problem> differences(HintSheet own) {
        List<Problem> found = new ArrayList<>();
        lines.stream()
                .filter(RomioLine::abortsTheJob)
                .forEach(line -> found.add(new Problem(origin(line), "ROMIO aborts the job on a token this long", "")));
        Map<String, Entry> ours = new HashMap<>();
        own.plain().forEach(entry -> ours.put(entry.name(), entry));
        boolean coupled = Optional.ofNullable(ours.get(ROMIO_NO_INDEP_RW.name()))
                .filter(entry -> entry.text().equals("true"))
                .isPresent();
        for (HintKey<?> key : HintTable.rows()) {
            Entry entry = ours.get(key.name());
            RomioLine line = firstLines.get(key.name());
            if (key.romio != RomioType.NONE && entry != null) {
                compare(key, entry.text(), entry.origin()).ifPresent(found::add);
            } else if (key.romio != RomioType.NONE && line != null) {
                String implied = coupled && isCollectiveSwitch(key) ? "enable" : key.defaultText();
                compare(key, implied, origin(line)).ifPresent(found::add);
            }
        }
        return found;
    }

    private Optional<Problem> compare(HintKey<?> key, String ours, Origin origin) {
        if (isForced(key)) {
            return Optional.of(new Problem(
                            origin,
                            "ROMIO enables " + key + " whatever this line says, as romio_no_indep_rw is true",
                            key + " enable"))
                    .filter(problem -> !ours.equals("enable"));
        }
        Optional<String> theirs = value(key);
        if (theirs.orElse(key.defaultText()).equals(ours)) {
            return Optional.empty();
        }
        String message = theirs.map(value -> "ROMIO reads " + key + " as " + Problem.clip(value))
                        .orElse("ROMIO ignores this line and leaves " + key + " at its default")
                + "; hintio reads " + Problem.clip(ours) + cause(origin.line());
        return Optional.of(new Problem(origin, message, Repair.line(key.name(), ours)));
    }

    /**
     * Explains a difference whose cause is not visible on the line itself, such as the file's size or its line ends.
     */
    private String cause(int number) {
        String read = RomioLine.textRead(content);
        long linesRead = (read + "x").lines().count();
        if (number >= linesRead && new String(content, UTF_8).startsWith(read + "\0")) {
            return " (ROMIO stops at the NUL byte in line " + linesRead + ")";
        }
        if (number >= linesRead && content.length > RomioLine.BYTES_READ) {
            return " (ROMIO reads only the first " + RomioLine.BYTES_READ + " bytes: move the line up)";
        }
        if (read.indexOf('\r') >= 0) {
            return " (ROMIO needs LF line ends, and this file has CR)";
        }
        boolean marked = number == 1 && new String(content, UTF_8).startsWith("\uFEFF");
        return marked ? " (save the file without a byte-order mark)" : "";
    }

    private Optional<String> value(HintKey<?> key) {
        return Optional.ofNullable(firstLines.get(key.name()))
                .flatMap(line -> isForced(key) ? Optional.of("enable") : key.romio.read(line.value()));
    }

    private boolean isForced(HintKey<?> key) {
        return isCollectiveSwitch(key) && value(ROMIO_NO_INDEP_RW).equals(Optional.of("true"));
    }

    private static boolean isCollectiveSwitch(HintKey<?> key) {
        return key.equals(ROMIO_CB_READ) || key.equals(ROMIO_CB_WRITE);
    }

    private Origin origin(RomioLine line) {
        return new Origin(Level.PLAIN_LINE, name, line.number());
    }
}
