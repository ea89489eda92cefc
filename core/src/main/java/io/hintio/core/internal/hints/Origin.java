package io.hintio.core.internal.hints;

import io.hintio.core.Hint;
import io.hintio.core.internal.text.Printable;

/**
 * Where a hint was written.
 *
 * @param name the file or variable; empty for an info
 * @param line the line of a file; 0 otherwise
 */
record Origin(Level level, String name, int line) {
    /** The sources, strongest first. */
    enum Level {
        ROMIO_VARIABLE(Hint.Source.ENVIRONMENT, ""),
        CALLER(Hint.Source.CALLER, "the caller's info"),
        GROUP(Hint.Source.GROUP, "the group's info"),
        OWN_VARIABLE(Hint.Source.ENVIRONMENT, ""),
        CRAY_VARIABLE(Hint.Source.ENVIRONMENT, ""),
        PATH_LINE(Hint.Source.FILE, ""),
        PLAIN_LINE(Hint.Source.FILE, ""),
        FILE_SYSTEM(Hint.Source.FILESYSTEM, "the file system's defaults"),
        DEFAULT(Hint.Source.DEFAULT, "the defaults");

        final Hint.Source source;
        private final String label;

        Level(Hint.Source source, String label) {
            this.source = source;
            this.label = label;
        }
    }

    static Origin of(Level level) {
        return new Origin(level, "", 0);
    }

    boolean isStrongerThan(Origin other) {
        return level.compareTo(other.level) < 0;
    }

    String where() {
        return Printable.of(line == 0 ? name : name + ":" + line);
    }

    /** What a warning starts with. */
    String label() {
        return name.isEmpty() ? level.label : where();
    }
}
