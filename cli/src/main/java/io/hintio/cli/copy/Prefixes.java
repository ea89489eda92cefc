package io.hintio.cli.copy;

import io.hintio.HintIO;
import java.nio.file.Path;

/** Turns a directory's name, which may have a file system's prefix, into a path that entries can be added to. */
public final class Prefixes {
    private Prefixes() {}

    /** A prefix alone, such as {@code local:}, gets a dot. A slash right after it would start an absolute name. */
    public static Path directory(HintIO io, String name) {
        boolean prefixAlone = name.matches("[^/:]+:")
                && io.blocking().resolve(name).equals(io.blocking().resolve(name + "."));
        return Path.of(prefixAlone ? name + "." : name);
    }
}
