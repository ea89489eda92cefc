package io.hintio.core.internal.hints;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.internal.hints.Origin.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a hint file says.
 *
 * @param plain the hints for every path
 * @param rules the path lines, in the file's order
 */
record HintSheet(List<Entry> plain, List<Rule> rules, List<Problem> problems) {
    static List<String> lines(byte[] content) {
        return new String(content, UTF_8).lines().toList();
    }

    /** Reads the file by hintio's grammar. */
    static HintSheet parse(String name, byte[] content, long maxBuffer) {
        HintSheet sheet = new HintSheet(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<String, Layer> layers = new HashMap<>();
        boolean sawNul = false;
        int number = 0;
        for (String text : lines(content)) {
            number++;
            if (text.indexOf('\0') < 0) {
                int at = number;
                HintLine.parse(text).ifPresent(line -> sheet.add(line, name, at, layers, maxBuffer));
            } else if (!sawNul) {
                sawNul = true;
                String message = "lines with NUL bytes are skipped; if the file is UTF-16, save it as UTF-8";
                sheet.problems.add(new Problem(new Origin(Level.PLAIN_LINE, name, number), message, ""));
            }
        }
        return sheet;
    }

    private void add(HintLine line, String name, int number, Map<String, Layer> layers, long maxBuffer) {
        boolean forAll = line.pattern().isEmpty();
        Origin origin = new Origin(forAll ? Level.PLAIN_LINE : Level.PATH_LINE, name, number);
        if (!line.isText()) {
            // It still counts, since it matches a name that has the same stray bytes.
            problems.add(new Problem(origin, "this line is not UTF-8 text; save the file as UTF-8", ""));
        }
        if (!line.fault().isEmpty()) {
            problems.add(new Problem(origin, line.fault() + "; the line is skipped", line.repaired()));
            return;
        }
        // Only lines with the same pattern can conflict. A narrow pattern before a wide one is the normal way to write
        // an exception.
        Layer layer = layers.computeIfAbsent(line.pattern(), pattern -> new Layer(maxBuffer, problems::add));
        List<Entry> entries = layer.add(line.key(), line.value(), origin);
        if (forAll) {
            plain.addAll(entries);
        } else if (!entries.isEmpty()) {
            rules.add(new Rule(line.pattern(), new PathPattern(line.pattern())::matches, entries));
        }
    }
}
