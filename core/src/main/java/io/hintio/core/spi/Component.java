package io.hintio.core.spi;

import io.hintio.core.Setting;
import java.util.List;

/** A part that is picked for each file among its kind: a driver or a file system. */
public interface Component {
    /** A short lower-case name, unique within its kind, by which lists, variables and reports refer to it. */
    String name();

    /**
     * Of the components that can serve a file, the one with the highest priority is chosen.
     * {@code HINTIO_<NAME>_PRIORITY} overrides this.
     */
    int priority();

    /**
     * The settings that this component reads. Each is checked at start-up and can be set as
     * {@code HINTIO_<NAME>_<SETTING>} or, more weakly, as {@code HINTIO_<SETTING>}.
     */
    default List<Setting<?>> settings() {
        return List.of();
    }
}
