package io.hintio.core.internal.hints;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;

/** What happens to warnings about hints: each is logged once or, under {@code HINTIO_STRICT}, fails the call. */
final class WarningPolicy {
    private static final Logger LOG = Logs.named("io.hintio.hints");
    private static final int MOST_LISTED = 100;
    private static final int MOST_REMEMBERED = 4096;

    private final boolean strict;
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    WarningPolicy(boolean strict) {
        this.strict = strict;
    }

    /** The warnings without repeats, up to a limit. A file that is no hint file at all would give one for each line. */
    static List<String> bounded(List<String> warnings) {
        List<String> distinct = warnings.stream().distinct().toList();
        if (distinct.size() <= MOST_LISTED) {
            return distinct;
        }
        List<String> first = new ArrayList<>(distinct.subList(0, MOST_LISTED));
        first.add("and " + (distinct.size() - MOST_LISTED) + " more warnings about hints");
        return List.copyOf(first);
    }

    boolean isStrict() {
        return strict;
    }

    void enforce(List<String> warnings) {
        if (strict && !warnings.isEmpty()) {
            String more = warnings.size() > 1 ? ", and further warnings" : "";
            throw new HintIOException(ErrorClass.INFO_VALUE, warnings.get(0) + more + " (HINTIO_STRICT is set)");
        }
        warnings.forEach(this::log);
    }

    void log(String warning) {
        if (logged.size() >= MOST_REMEMBERED) {
            logged.clear();
        }
        if (logged.add(warning)) {
            LOG.warn("{}", warning);
        }
    }
}
