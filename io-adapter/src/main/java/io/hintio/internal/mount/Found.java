package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a look-up found.
 *
 * @param link the absolute target, if it is a link
 */
record Found(boolean exists, @Nullable Path link) {
    static final Found NOTHING = new Found(false, null);

    /** Finds out whether the name exists and whether it is a link. Blocks. */
    static Found at(Mount mount, Namespace namespace, Path path) {
        try {
            Path target = StaleNames.call(mount, namespace, path, () -> namespace.readLink(path))
                    .orElse(null);
            return new Found(true, target == null ? null : LinkTargets.resolve(path, target));
        } catch (IOException | HintIOException failure) {
            Logs.of(Found.class).debug("{} cannot be looked up", path, failure);
            return NOTHING;
        }
    }
}
