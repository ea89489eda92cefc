package io.hintio.internal.mount;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A directory whose path has come to lead to another mount, which does not answer. Calls below it belong there. */
record Detour(Path directory, Mount mount) {
    /** A call on the link itself does not go through it, so the link can still be removed. */
    boolean applies(@Nullable Path path) {
        return path != null && path.startsWith(directory) && !path.equals(directory);
    }
}
