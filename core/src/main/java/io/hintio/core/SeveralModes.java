package io.hintio.core;

import java.util.EnumSet;
import java.util.Set;

/** Two modes or more, in a set that nobody else holds. */
record SeveralModes(Set<Mode> modes) implements Modes {
    @Override
    public Set<Mode> toSet() {
        return EnumSet.copyOf(modes);
    }

    @Override
    public String toString() {
        return modes.toString();
    }
}
