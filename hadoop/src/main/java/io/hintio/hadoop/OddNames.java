package io.hintio.hadoop;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import org.apache.hadoop.fs.Path;

/** Names that Hadoop's paths have trouble with: those with a colon, and those that the JVM's locale cannot spell. */
final class OddNames {
    private OddNames() {}

    /** {@code new Path(parent, name)} would take what comes before a colon in the name for a scheme. */
    static Path child(Path parent, String name) {
        return new Path(parent, new Path(null, null, name));
    }

    /**
     * Converts a name to a local path, and fails if the JVM's locale cannot spell it. {@code java.io} would replace
     * each such letter with a question mark, and so reach a different file.
     */
    static java.nio.file.Path local(String name) throws IOException {
        try {
            return java.nio.file.Path.of(name);
        } catch (InvalidPathException unspellable) {
            throw new IOException(unspellable(name), unspellable);
        }
    }

    /**
     * Fails if the JVM's locale cannot spell the entry's name. Hadoop silently leaves such an entry out of a listing,
     * so a job would miss the rows in that file.
     */
    static void requireSpellable(java.nio.file.Path entry) throws IOException {
        String text = entry.toString();
        if (text.indexOf('\uFFFD') >= 0 && !local(text).equals(entry)) {
            throw new IOException(unspellable(entry.toUri().getRawPath()));
        }
    }

    private static String unspellable(String name) {
        return "the name " + name + " cannot be spelt in this JVM's encoding, " + System.getProperty("sun.jnu.encoding")
                + "; rename the file, or start the JVM with a locale that fits, such as LC_ALL=C.UTF-8";
    }
}
