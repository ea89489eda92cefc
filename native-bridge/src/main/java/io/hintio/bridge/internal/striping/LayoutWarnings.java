package io.hintio.bridge.internal.striping;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;

/** Says why a file did not get the layout that was asked for. */
public final class LayoutWarnings {
    private static final Logger LOG = Logs.named("io.hintio.hints");
    private static final int MOST_REMEMBERED = 256;
    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    private LayoutWarnings() {}

    /** For a fault in the hints, which every new file would repeat. */
    public static void once(String warning) {
        if (LOGGED.size() >= MOST_REMEMBERED) {
            LOGGED.clear();
        }
        if (LOGGED.add(warning)) {
            LOG.warn("{}", warning);
        }
    }

    public static void refused(Path path, HintIOException failure) {
        LOG.warn("{}", failure.during("set the layout of", path.toString()).getMessage());
    }
}
