package io.hintio.internal.mount;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Says that a directory's path now leads to another mount, which does not answer. Calls on paths below the directory
 * must wait in that mount's queue.
 */
record Detour(Path directory, Mount mount) {
    /**
     * Whether a call on this path goes through the directory. A call on the directory's own name does not count, so
     * that a user can still delete the link that took its place.
     */
    boolean applies(@Nullable Path path) {
        return path != null && path.startsWith(directory) && !path.equals(directory);
    }
}
