package io.hintio.core.internal.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text from acting on a terminal or forging a log line. */
public final class Printable {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Printable() {}

    /** The text with each control or format character written as an escape. Applying it twice changes nothing. */
    public static String of(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(
                        match -> Matcher.quoteReplacement(escape(match.group().codePointAt(0))));
    }

    private static String escape(int codePoint) {
        return switch (codePoint) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format("\\u%04x", codePoint);
        };
    }
}
