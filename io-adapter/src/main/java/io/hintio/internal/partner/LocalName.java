package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a {@code local:} name leads.
 *
 * @param path the file, under the device as the map spells it
 * @param name its path from the device, with links followed, so that all names of one file share one copy
 */
record LocalName(Path path, String name) {
    private static final int MAX_LINKS = 40;
    private static final int MAX_CHARACTERS = 4096;

    /** Refuses a name that leaves the device, by its spelling or through a link. Blocks. */
    static LocalName resolve(Path device, String given, boolean followLastLink) throws IOException {
        if (given.isEmpty()) {
            throw new HintIOException(ErrorClass.NO_SUCH_FILE, "the file name is empty", Errno.ENOENT, null);
        }
        if (given.length() > MAX_CHARACTERS) {
            throw new HintIOException(Errno.ENAMETOOLONG);
        }
        if (given.startsWith("/")) {
            throw refusal("a local: name is relative, and this one escapes the device " + device);
        }
        Path spelled = device.resolve(given).normalize();
        if (!spelled.startsWith(device)) {
            throw refusal("the name escapes the device " + device);
        }
        if (given.endsWith("/") || spelled.equals(device)) {
            throw new HintIOException(Errno.EISDIR);
        }
        Path root = real(device, MAX_LINKS);
        Path target = followLastLink
                ? real(spelled, MAX_LINKS)
                : real(Disk.parent(spelled), MAX_LINKS).resolve(spelled.getFileName());
        if (!target.startsWith(root)) {
            throw refusal("the name escapes the device " + device + " through a link, to " + target);
        }
        Path name = root.relativize(target);
        if (name.startsWith(ReservedDirectory.NAME)) {
            throw refusal(ReservedDirectory.NAME + " is reserved for partner copies");
        }
        return new LocalName(device.resolve(name), name.toString());
    }

    /** As {@link Path#toRealPath}, for a path whose end need not exist. */
    private static Path real(Path path, int linksLeft) throws IOException {
        if (Files.exists(path)) {
            return path.toRealPath();
        }
        Path entry =
                real(Disk.parent(path), linksLeft).resolve(path.getFileName()).normalize();
        if (!Files.isSymbolicLink(entry)) {
            return entry;
        }
        if (linksLeft == 0) {
            throw new HintIOException(Errno.ELOOP);
        }
        return real(entry.resolveSibling(Files.readSymbolicLink(entry)), linksLeft - 1);
    }

    private static HintIOException refusal(String reason) {
        return new HintIOException(ErrorClass.BAD_FILE, reason);
    }
}
