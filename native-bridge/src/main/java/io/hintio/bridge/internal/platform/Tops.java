package io.hintio.bridge.internal.platform;

import static java.util.Objects.requireNonNull;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The directories below which links are refused, each held open. A call below one starts there and opens the directories
 * of its path, refusing links. So another program cannot redirect it by swapping a directory for a link.
 */
final class Tops {
    /** So many names of a usual length fit the kernel's limit on a path. */
    private static final int NAMES_PER_CALL = 64;

    /** Replaced as a whole, under this object's lock. */
    private volatile Map<Path, OpenDirectory> tops = Map.of();

    /** Refuses links below the directory that this path leads to now. Blocks. */
    void add(Path directory) {
        // A driver's open reaches its file through this directory.
        if (!Files.isDirectory(Path.of(Place.DESCRIPTORS))) {
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
        OpenDirectory top = enter(new Place(directory));
        OpenDirectory replaced;
        synchronized (this) {
            Map<Path, OpenDirectory> next = new HashMap<>(tops);
            replaced = next.put(directory, top);
            tops = next;
        }
        if (replaced != null) {
            replaced.release();
        }
    }

    boolean isEmpty() {
        return tops.isEmpty();
    }

    /** The place for a call that does not follow a link in the last component. A top's own name may be a link. Blocks. */
    Place of(Path path) {
        return tops.isEmpty() || tops.containsKey(path) ? new Place(path) : below(path);
    }

    /** The place for a call that would follow such a link. A top stands for the directory that it holds. Blocks. */
    Place targetOf(Path path) {
        if (tops.isEmpty()) {
            return new Place(path);
        }
        return tops.containsKey(path) ? new Place(hold(path), Path.of(".")) : below(path);
    }

    /** Walks down from the deepest top above the path, if there is one. */
    private Place below(Path path) {
        Path top = null;
        for (Path candidate : tops.keySet()) {
            if (path.startsWith(candidate) && !path.equals(candidate) && (top == null || candidate.startsWith(top))) {
                top = candidate;
            }
        }
        if (top == null) {
            return new Place(path);
        }
        OpenDirectory reached = hold(top);
        int last = path.getNameCount() - 1;
        for (int at = top.getNameCount(); at < last; at += NAMES_PER_CALL) {
            reached = enterAll(reached, path.subpath(at, Math.min(last, at + NAMES_PER_CALL)));
        }
        return new Place(reached, path.getName(last));
    }

    /**
     * Takes over the hold on the start. Since Linux 5.6 one call goes through several directories. Where it fails, for
     * whatever reason, they are entered one by one.
     */
    private static OpenDirectory enterAll(OpenDirectory start, Path names) {
        int descriptor = names.getNameCount() > 1 ? new Place(start, names).openWithoutLinks() : -1;
        if (descriptor >= 0) {
            start.release();
            return new OpenDirectory(descriptor);
        }
        OpenDirectory reached = start;
        for (Path name : names) {
            reached = enter(new Place(reached, name));
        }
        return reached;
    }

    /** Opens the directory at a place, and closes the place. It costs no more round trips than a look-up. */
    private static OpenDirectory enter(Place place) {
        try (place) {
            return new OpenDirectory(place.open(Linux.O_PATH | Linux.O_DIRECTORY));
        }
    }

    /** The lock keeps the top from being replaced and closed between the two steps. */
    private synchronized OpenDirectory hold(Path name) {
        OpenDirectory top = requireNonNull(tops.get(name));
        top.hold();
        return top;
    }

    /** The tops stay listed, so that a late call fails and does not follow links. */
    void close() {
        for (OpenDirectory top : tops.values()) {
            top.release();
        }
    }
}
