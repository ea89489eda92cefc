package io.hintio.core.internal.hints;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a hint file, split by hintio's grammar.
 *
 * @param pattern the path pattern; empty on a plain line
 * @param value the value without its quotes; on a faulty line, all that follows the key
 * @param fault why the line is skipped; empty if it is well formed
 */
record HintLine(String pattern, String key, String value, String fault) {
    private static final Pattern BLANK = Pattern.compile("[\\s\\p{Z}\\uFEFF\\u200B]");
    private static final Pattern COMMENT = Pattern.compile("(?:^| )(?:#|//)");
    private static final Pattern PARTS =
            Pattern.compile("(?:(?<pattern>[/*][^ ]*+) *+)?+(?<key>[^ =:]*+) *+[=:]?+ *+(?<value>.*+)", Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"|'([^']*+)'|\u201C([^\u201D]*+)\u201D");
    private static final String OPENING_QUOTES = "\"'\u201C";

    /** The line's parts; empty for a blank line or a comment. */
    static Optional<HintLine> parse(String line) {
        String text = COMMENT.split(BLANK.matcher(line).replaceAll(" "), 2)[0].strip();
        Matcher parts = PARTS.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return Optional.empty();
        }
        String pattern = Optional.ofNullable(parts.group("pattern")).orElse("");
        String key = parts.group("key");
        String value = parts.group("value");
        if (!key.isEmpty() && QUOTED.matcher(value).matches()) {
            return Optional.of(new HintLine(pattern, key, value.substring(1, value.length() - 1), ""));
        }
        return Optional.of(new HintLine(pattern, key, value, fault(pattern, Problem.clip(key), value)));
    }

    private static String fault(String pattern, String key, String value) {
        if (key.isEmpty()) {
            return pattern.isEmpty() ? "the line has no key" : "a path line is a pattern, a key and a value";
        }
        if (value.isEmpty()) {
            return key + " has no value (a blank, = or : separates key and value)";
        }
        if (value.contains(" ") && !value.startsWith("\"")) {
            return endsInHint(value)
                            && (key.matches(".*[/*.].*")
                                    || (!pattern.isEmpty()
                                            && HintTable.find(key).isEmpty()))
                    ? "a pattern must start with / or *, and have * in place of each blank"
                    : key + " has more than one value: " + Problem.clip(value);
        }
        return OPENING_QUOTES.indexOf(value.charAt(0)) >= 0
                ? "the quotes around the value of " + key + " are not paired"
                : "";
    }

    private static boolean endsInHint(String value) {
        String[] words = value.split(" +", -1);
        return words.length > 1 && !HintTable.find(words[words.length - 2]).isEmpty();
    }

    /** Whether all its bytes could be decoded. */
    boolean isText() {
        return (pattern + key + value).indexOf('\uFFFD') < 0;
    }

    /** What a faulty line should have been; empty if that is not evident. */
    String repaired() {
        String[] atComma = (key + " " + value).split("[,;]", 2);
        boolean commaAfterKey = atComma.length == 2 && atComma[0].length() < key.length();
        return commaAfterKey ? Repair.line(atComma[0], atComma[1]) : Repair.line(key, value);
    }
}
