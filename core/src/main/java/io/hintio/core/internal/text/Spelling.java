package io.hintio.core.internal.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a mistyped one probably meant. */
public final class Spelling {
    private static final int SHORT_NAME = 12;
    private static final LevenshteinDistance TWO_EDITS = new LevenshteinDistance(2);
    private static final LevenshteinDistance THREE_EDITS = new LevenshteinDistance(3);

    private Spelling() {}

    /** The nearest known name, in any letter case, if one is within two edits (three for a long name). */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        LevenshteinDistance edits = typed.length() <= SHORT_NAME ? TWO_EDITS : THREE_EDITS;
        String best = null;
        // Replacing every letter of a very short name is no correction of it.
        int bestDistance = typed.length();
        for (String name : known) {
            int distance = edits.apply(lower, name.toLowerCase(Locale.ROOT));
            if (distance >= 0 && distance < bestDistance) {
                best = name;
                bestDistance = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** {@code " (did you mean NAME?)"}, or nothing if no known name is near. */
    public static String suggestion(String typed, Collection<String> known) {
        return nearest(typed, known)
                .map(name -> " (did you mean " + name + "?)")
                .orElse("");
    }
}
