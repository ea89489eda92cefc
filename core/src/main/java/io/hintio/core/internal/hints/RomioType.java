package io.hintio.core.internal.hints;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How ROMIO reads the value of a hint. */
enum RomioType {
    /** ROMIO does not know the key. */
    NONE,
    /** C's {@code atoi}: leading digits or else 0, wrapped to 32 bits. */
    INT,
    TOGGLE,
    /** A toggle that ROMIO only compares with {@code automatic}, so that {@code disable} turns it on. */
    FLUSH,
    BOOLEAN,
    TEXT;

    private static final Pattern LEADING_NUMBER = Pattern.compile("\\s*([+-]?[0-9]+)");
    private static final List<String> TOGGLE_WORDS = List.of("enable", "disable", "automatic", "requested");

    /** The value that ROMIO acts on, spelled as hintio reports values; empty if it ignores the text. */
    Optional<String> read(String text) {
        return switch (this) {
            case NONE -> Optional.empty();
            case INT -> Optional.of(String.valueOf(atoi(text)));
            case TOGGLE -> word(text, TOGGLE_WORDS).map(word -> word.equals("requested") ? "enable" : word);
            case FLUSH -> word(text, TOGGLE_WORDS).map(word -> word.equals("automatic") ? word : "enable");
            case BOOLEAN -> word(text, List.of("true", "false"));
            case TEXT -> Optional.of(text);
        };
    }

    private static int atoi(String text) {
        Matcher number = LEADING_NUMBER.matcher(text);
        return number.lookingAt() ? new BigInteger(number.group(1)).intValue() : 0;
    }

    private static Optional<String> word(String text, List<String> words) {
        return words.stream()
                .filter(word -> text.equals(word) || text.equals(word.toUpperCase(Locale.ROOT)))
                .findFirst();
    }
}
