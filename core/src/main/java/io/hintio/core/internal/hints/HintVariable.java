package io.hintio.core.internal.hints;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads Cray's form, {@code pattern:key=value:key=value,pattern:...}, in which {@code #...#} quotes a value. */
final class HintVariable {
    private static final String FORM = "; the form is pattern:key=value, with #...# around a value that holds : or ,";

    private HintVariable() {}

    static List<Rule> parse(String text, Origin origin, long maxBuffer, Consumer<Problem> problems) {
        List<Rule> rules = new ArrayList<>();
        Map<String, Layer> layers = new HashMap<>();
        for (String clause : split(text, ',')) {
            List<String> fields = split(clause, ':');
            if (fields.isEmpty()) {
                continue;
            }
            String first = fields.get(0);
            boolean forAll = first.contains("=") && !first.startsWith("/") && !first.startsWith("*");
            String pattern = forAll ? "*" : first;
            if (!forAll && fields.size() == 1) {
                problems.accept(new Problem(origin, Problem.clip(clause) + " sets no hint" + FORM, ""));
            }
            Layer layer = layers.computeIfAbsent(pattern, it -> new Layer(maxBuffer, problems));
            List<Entry> entries = new ArrayList<>();
            for (String field : fields.subList(forAll ? 0 : 1, fields.size())) {
                entries.addAll(assignment(field, layer, origin, problems));
            }
            rules.add(new Rule(pattern, new CrayPattern(pattern)::matches, entries));
        }
        return rules;
    }

    private static List<Entry> assignment(String field, Layer layer, Origin origin, Consumer<Problem> problems) {
        int equals = field.indexOf('=');
        String value = field.substring(equals + 1).strip();
        boolean quoted = value.startsWith("#");
        if (equals <= 0 || (quoted && value.indexOf('#', 1) != value.length() - 1)) {
            problems.accept(new Problem(origin, Problem.clip(field) + " is skipped" + FORM, ""));
            return List.of();
        }
        String key = field.substring(0, equals).strip();
        return layer.add(key, quoted ? value.substring(1, value.length() - 1) : value, origin);
    }

    /** The pieces between separators that are outside quotes, stripped, without the empty ones. */
    private static List<String> split(String text, char separator) {
        List<String> pieces = new ArrayList<>();
        boolean quoted = false;
        char previous = ' ';
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '#') {
                quoted = !quoted && previous == '=';
            } else if (next == separator && !quoted) {
                pieces.add(text.substring(start, i));
                start = i + 1;
            }
            previous = Character.isWhitespace(next) ? previous : next;
        }
        pieces.add(text.substring(start));
        return pieces.stream().map(String::strip).filter(it -> !it.isEmpty()).toList();
    }
}
