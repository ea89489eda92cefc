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
 * The trees on mounted storage in which no link is followed, and the way to their entries. Each call goes down from the
 * pinned top, one directory at a time, and is made through the last of them. So no link can get in between a check and
 * the call.
 */
final class Confinement {
    private final Platform platform;
    private final List<Top> tops = new CopyOnWriteArrayList<>();

    /** A blocking call on a path that is good only until the call returns. */
    @FunctionalInterface
    interface Work<T> {
        T on(Path reached) throws IOException;
    }

    /** Calls share the top's pin, so only {@link Confinement#close} releases it. */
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

    /** Blocks. */
    void add(Path directory) {
        tops.add(new Top(directory, platform.pin(directory, Pin.Kind.DIRECTORY_OR_LINK)));
    }

    /** Whether the path lies below a top. A top itself may be a link. */
    boolean covers(Path path) {
        Top top = topOf(path);
        return top != null && !top.name.equals(path);
    }

    /** Makes a call that does not follow a link in the last component. Blocks. */
    <T> T at(Path path, Work<T> work) throws IOException {
        if (!covers(path)) {
            return work.on(path);
        }
        try (Pin parent = pinParent(path)) {
            return work.on(parent.path().resolve(path.getFileName()));
        }
    }

    /** Makes a call that would follow a link in the last component. Blocks. */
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

    /** Blocks. */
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

    /** The deepest top at or above the path. Of equal ones it is the latest. */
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

    /** Only once every call has ended. */
    void close() {
        tops.forEach(top -> top.pin.close());
    }
}
