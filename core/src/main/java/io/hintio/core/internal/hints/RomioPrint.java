package io.hintio.core.internal.hints;

import io.hintio.core.Hints;
import java.util.stream.Collectors;

/** The listing that {@code ROMIO_PRINT_HINTS} asks for. */
public final class RomioPrint {
    /** The variable; any value, even an empty one, turns the listing on. */
    public static final String VARIABLE = "ROMIO_PRINT_HINTS";

    private RomioPrint() {}

    /** One line for each hint that has a value, padded as ROMIO pads it so that the same scripts read both. */
    public static String format(Hints hints) {
        return hints.all().stream()
                .filter(hint -> !hint.value().isEmpty())
                .map(hint -> String.format("key = %-25s value = %-10s", hint.key(), hint.value()) + '\n')
                .collect(Collectors.joining());
    }
}
