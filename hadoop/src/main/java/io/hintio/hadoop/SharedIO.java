package io.hintio.hadoop;

import io.hintio.HintIO;
import org.jspecify.annotations.Nullable;

/**
 * Holds the one {@link HintIO} that all file systems in a JVM share, since Hadoop makes and closes many of them. Its
 * threads are daemons, and it is never closed, because shutdown hooks may still write files.
 */
final class SharedIO {
    private static @Nullable HintIO instance;

    private SharedIO() {}

    static synchronized HintIO get() {
        if (instance == null) {
            instance = HintIO.create();
        }
        return instance;
    }
}
