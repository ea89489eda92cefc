package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.internal.runtime.Pin;
import io.hintio.internal.runtime.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@code refuseLinksBelow} on mounted storage. It keeps a {@link Pin} on the top directory of each such tree.
 * For each call it starts at the top and pins one directory of the path after another, refusing links. It then makes
 * the call through the last pin. So another program cannot redirect the call by swapping a directory for a link.
 */
final class Confinement {
    private final Platform platform;
    private final List<Top> tops = new CopyOnWriteArrayList<>();

    /** A blocking call. The path that it gets may go through a pin, so it must not use that path after it returns. */
    @FunctionalInterface
    interface Work<T> {
        T on(Path reached) throws IOException;
    }

    /**
     * The top directory of a tree. All calls share its pin, so closing a {@code Top} does nothing, and only
     * {@link Confinement#close} releases the pin.
     */
    private record Top(Path name, Pin pin) implements Pin {
        @Override
        public Path path() {
            return pin.path();
        }

        @Override
        public void close() {}
    }

    Confinement(Platform platform) {
        this.platform = platform;
    }

    Platform platform() {
        return platform;
    }

    /** Refuses links below this directory from now on. Blocks. */
    void add(Path directory) {
        tops.add(new Top(directory, platform.pin(directory, Pin.Kind.DIRECTORY_OR_LINK)));
    }

    /** Whether the path lies below a top. The top itself is not covered, since it may be a link. */
    boolean covers(Path path) {
        Top top = topOf(path);
        return top != null && !top.name.equals(path);
    }

    /**
     * Runs work that does not follow a link in the last component, such as a delete. Pinning the parent directory is
     * enough for that. Blocks.
     */
    <T> T at(Path path, Work<T> work) throws IOException {
        if (!covers(path)) {
            return work.on(path);
        }
        try (Pin parent = pinParent(path)) {
            return work.on(parent.path().resolve(path.getFileName()));
        }
    }

    /**
     * Runs work that would follow a link in the last component, such as setting permissions. So this pins the entry
     * itself, and fails with {@code ELOOP} if it is a link. Blocks.
     */
    <T> T on(Path path, Work<T> work) throws IOException {
        Top top = topOf(path);
        if (top == null || top.name.equals(path)) {
            return work.on(top == null ? path : top.path());
        }
        try (Pin parent = pinParent(path);
                Pin itself = platform.pin(parent.path().resolve(path.getFileName()), Pin.Kind.NO_LINK)) {
            return work.on(itself.path());
        }
    }

    /** Pins the directory that holds a covered path. The caller must close the pin. Blocks. */
    Pin pinParent(Path path) {
        Path parent = requireNonNull(path.getParent());
        Top top = requireNonNull(topOf(parent));
        Pin reached = top;
        for (int i = top.name.getNameCount(); i < parent.getNameCount(); i++) {
            try (Pin above = reached) {
                reached = platform.pin(above.path().resolve(parent.getName(i)), Pin.Kind.DIRECTORY);
            }
        }
        return reached;
    }

    /** The deepest top at or above the path. If a directory was added more than once, the latest pin wins. */
    private @Nullable Top topOf(Path path) {
        if (tops.isEmpty()) {
            return null;
        }
        Top deepest = null;
        for (Top top : tops) {
            if (path.startsWith(top.name) && (deepest == null || top.name.startsWith(deepest.name))) {
                deepest = top;
            }
        }
        return deepest;
    }

    /** Releases the pins of the tops. Call it only after every call has ended. */
    void close() {
        tops.forEach(top -> top.pin.close());
    }
}
