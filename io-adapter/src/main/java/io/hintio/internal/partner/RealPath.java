package io.hintio.internal.partner;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Locator;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/**
 * Follows the links of a path whose end need not exist. It asks the storage each time and does not use what the locator
 * remembers, because an outdated answer would file a copy under the wrong name.
 */
final class RealPath {
    private RealPath() {}

    static Path of(Storage storage, Path absolute) {
        return below(storage, requireNonNull(absolute.getRoot()), absolute);
    }

    /** Follows the components of {@code rest}, starting from a directory whose path has no links. */
    static Path below(Storage storage, Path start, Path rest) {
        Deque<Path> ahead = new ArrayDeque<>();
        rest.forEach(ahead::addLast);
        Path reached = start;
        int linksLeft = Locator.MAX_LINKS;
        while (!ahead.isEmpty()) {
            Path name = ahead.removeFirst();
            Path next = reached.resolve(name).normalize();
            Path target = Set.of("", ".", "..").contains(name.toString())
                    ? null
                    : storage.readLink(next).orElse(null);
            if (target == null) {
                reached = next;
            } else if (linksLeft-- == 0) {
                throw new HintIOException(Errno.ELOOP);
            } else {
                reached = requireNonNullElse(target.getRoot(), reached);
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    ahead.addFirst(target.getName(i));
                }
            }
        }
        return reached;
    }
}
