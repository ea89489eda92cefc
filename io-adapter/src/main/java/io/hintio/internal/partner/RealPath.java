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
import reactor.core.publisher.Mono;

/**
 * Follows the links of a path whose end need not exist. It asks the storage each time and does not use what the locator
 * remembers, because an outdated answer would file a copy under the wrong name.
 */
final class RealPath {
    private final Storage storage;
    private final Deque<Path> ahead = new ArrayDeque<>();
    private Path reached;
    private int linksLeft = Locator.MAX_LINKS;

    private RealPath(Storage storage, Path start, Path rest) {
        this.storage = storage;
        this.reached = start;
        rest.forEach(ahead::addLast);
    }

    static Mono<Path> of(Storage storage, Path absolute) {
        return below(storage, requireNonNull(absolute.getRoot()), absolute);
    }

    /** Follows the components of {@code rest}, starting from a directory whose path has no links. */
    static Mono<Path> below(Storage storage, Path start, Path rest) {
        return Mono.defer(() -> {
            RealPath walk = new RealPath(storage, start, rest);
            return Mono.defer(walk::step)
                    .repeat(() -> !walk.ahead.isEmpty())
                    .then(Mono.fromSupplier(() -> walk.reached));
        });
    }

    private Mono<Void> step() {
        Path name = ahead.pollFirst();
        if (name == null || Set.of("", ".").contains(name.toString())) {
            return Mono.empty();
        }
        Path directory = reached;
        reached = directory.resolve(name).normalize();
        return name.toString().equals("..")
                ? Mono.empty()
                : storage.readLink(reached)
                        .doOnNext(target -> follow(directory, target))
                        .then();
    }

    private void follow(Path directory, Path target) {
        if (linksLeft-- == 0) {
            throw new HintIOException(Errno.ELOOP);
        }
        reached = requireNonNullElse(target.getRoot(), directory);
        for (int i = target.getNameCount() - 1; i >= 0; i--) {
            ahead.addFirst(target.getName(i));
        }
    }
}
