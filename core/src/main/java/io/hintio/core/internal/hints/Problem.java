package io.hintio.core.internal.hints;

import io.hintio.core.internal.text.Printable;

/**
 * Something to tell the author of a hint.
 *
 * @param replacement the {@code key value} to write instead; empty if the line is best removed
 */
record Problem(Origin origin, String message, String replacement) {
    private static final int LONGEST_QUOTE = 60;

    String warning() {
        return origin.label() + ": " + Printable.of(message);
    }

    /** A user's text, short enough for a one-line message. */
    static String clip(String text) {
        return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
    }
}
