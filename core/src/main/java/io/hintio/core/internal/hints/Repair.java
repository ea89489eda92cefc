package io.hintio.core.internal.hints;

import io.hintio.core.internal.text.InfoLimits;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out the line that a faulty one should have been. */
final class Repair {
    private Repair() {}

    /**
     * The line for a known key: with the value that was evidently meant ({@code 4 MiB}, {@code 1,048,576}), else with
     * the default. Empty if there is nothing sensible to write. An alias of two hints gives two lines.
     */
    static String line(String name, String text) {
        List<HintKey<?>> keys = HintTable.find(name);
        String meant = text.length() > InfoLimits.MAX_VALUE_LENGTH ? "" : text.replaceAll("[\"';\\s]", "");
        return keys.stream()
                .flatMap(key -> value(key, meant).map(value -> key.name() + " " + value).stream())
                .collect(Collectors.joining("\n"));
    }

    private static Optional<String> value(HintKey<?> key, String meant) {
        return key.canonical(meant)
                .or(() -> key.canonical(meant.replaceAll("[,_]", "")))
                .filter(value -> !value.isEmpty())
                .or(() -> Optional.of(key.defaultText()))
                .filter(value ->
                        key.romio == RomioType.NONE || key.romio.read(value).equals(Optional.of(value)))
                .filter(value -> !value.isEmpty());
    }
}
