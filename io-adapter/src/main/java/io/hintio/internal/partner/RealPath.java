package io.hintio.internal.partner;

import io.hintio.internal.mount.MountedWalk;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the links of a path whose end need not exist. It asks the storage each time and does not use what the locator
 * remembers, because an outdated answer would file a copy under the wrong name.
 */
final class RealPath extends MountedWalk {
    private final Storage storage;
    private Path reached;

    private RealPath(Storage storage, Path start) {
        this.storage = storage;
        this.reached = start;
    }

    static Path of(Storage storage, Path absolute) {
        return below(storage, ROOT, absolute);
    }

    /** Follows the components of {@code rest}, starting from a directory whose path has no links. */
    static Path below(Storage storage, Path start, Path rest) {
        RealPath walk = new RealPath(storage, start);
        rest.forEach(walk::follow);
        return walk.reached;
    }

    @Override
    protected void returnToRoot() {
        reached = ROOT;
    }

    @Override
    protected @Nullable Path enter(Path name) {
        Path next = reached.resolve(name).normalize();
        Path target = Set.of("", ".", "..").contains(name.toString())
                ? null
                : storage.readLink(next).orElse(null);
        if (target == null) {
            reached = next;
        }
        return target;
    }
}
