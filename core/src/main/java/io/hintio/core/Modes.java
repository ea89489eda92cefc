package io.hintio.core;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** One {@link Mode} or several, as in {@code WRITE.and(CREATE, TRUNCATE)}. */
@FunctionalInterface
public interface Modes {
    /** The modes, in a set that the caller may change. */
    Set<Mode> toSet();

    /** These modes and more. */
    default Modes and(Mode... more) {
        Set<Mode> all = EnumSet.noneOf(Mode.class);
        all.addAll(toSet());
        Collections.addAll(all, more);
        return () -> EnumSet.copyOf(all);
    }
}
