package io.hintio.core;

import java.util.Collections;
import java.util.Set;

/** One {@link Mode} or several, as in {@code WRITE.and(CREATE, TRUNCATE)}. The same modes are equal in any order. */
public sealed interface Modes permits Mode, SeveralModes {
    /** The modes, in a set that the caller may change. */
    Set<Mode> toSet();

    /** These modes and more. */
    default Modes and(Mode... more) {
        Set<Mode> all = toSet();
        Collections.addAll(all, more);
        return all.size() == 1 ? this : new SeveralModes(all);
    }
}
