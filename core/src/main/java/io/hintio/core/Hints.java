package io.hintio.core;

import io.hintio.core.internal.text.InfoLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which hints are in force for a file, from where, and why the others are not. An immutable snapshot.
 *
 * @param driver the driver that serves the file
 * @param fileSystem the file system that the file is taken to be on
 * @param all every known hint, defaults included, followed by the unknown keys that were set
 * @param warnings what was wrong with the hints and their sources
 */
public record Hints(String driver, String fileSystem, List<Hint> all, List<String> warnings) {
    /** Copies the lists. */
    public Hints {
        all = List.copyOf(all);
        warnings = List.copyOf(warnings);
    }

    /** The hint of this name; an exact match is preferred to one in another letter case. */
    public Optional<Hint> get(String key) {
        return all.stream()
                .filter(hint -> hint.key().equals(key))
                .findFirst()
                .or(() -> all.stream()
                        .filter(hint -> hint.key().equalsIgnoreCase(key))
                        .findFirst());
    }

    /**
     * The hints that have a value, as {@code MPI_File_get_info} gives them. The result can be passed to an open or to
     * {@code setInfo}.
     */
    public Info toInfo() {
        Map<String, String> entries = new LinkedHashMap<>();
        for (Hint hint : all) {
            // Escaping can lengthen an unknown key or its value past what an info holds.
            if (!hint.value().isEmpty()
                    && hint.key().length() <= InfoLimits.MAX_KEY_LENGTH
                    && hint.value().length() <= InfoLimits.MAX_VALUE_LENGTH) {
                entries.put(hint.key(), hint.value());
            }
        }
        return Info.of(entries);
    }
}
