package io.hintio.hadoop;

import org.apache.hadoop.fs.Path;

/** Paths whose names may hold a colon. */
final class Names {
    private Names() {}

    /** {@code new Path(parent, name)} would take what comes before a colon in the name for a scheme. */
    static Path child(Path parent, String name) {
        return new Path(parent, new Path(null, null, name));
    }
}
