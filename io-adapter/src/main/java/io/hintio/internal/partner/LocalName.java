package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.file.Path;

/** Resolves a {@code local:} name to a path relative to its device. */
final class LocalName {
    private static final int MAX_CHARACTERS = 4096;

    private LocalName() {}

    /**
     * Gives the file's path relative to the device, which is empty for the device itself. Links are followed, so that
     * all names of one file share one copy. A name that leads out of the device is refused, whether it does so by its
     * spelling or through a link.
     */
    static String resolve(Storage storage, Path device, String given, boolean followLastLink) {
        if (given.length() > MAX_CHARACTERS) {
            throw new HintIOException(Errno.ENAMETOOLONG);
        }
        if (given.startsWith("/")) {
            throw refusal("a local: name is relative, and this one escapes the device " + device);
        }
        if (!device.resolve(given).normalize().startsWith(device)) {
            throw refusal("the name escapes the device " + device);
        }
        Path name = Path.of(".", given);
        // Links in the device's own path matter only to a name that has a link or .. too.
        if (!given.contains("..")) {
            Path spelt = device.resolve(name).normalize();
            if (follow(storage, device, name, followLastLink).equals(spelt)) {
                return within(device, device, spelt);
            }
        }
        Path root = RealPath.of(storage, device);
        return within(device, root, follow(storage, root, name, followLastLink));
    }

    /** The name is walked as it was given, since .. after a link leads to the parent of the link's target. */
    private static Path follow(Storage storage, Path start, Path name, boolean followLastLink) {
        return followLastLink || name.getParent() == null
                ? RealPath.below(storage, start, name)
                : RealPath.below(storage, start, name.getParent())
                        .resolve(name.getFileName())
                        .normalize();
    }

    private static String within(Path device, Path root, Path target) {
        if (!target.startsWith(root)) {
            throw refusal("the name escapes the device " + device + " through a link, to " + target);
        }
        Path name = root.relativize(target);
        if (name.startsWith(ReservedDirectory.NAME)) {
            throw refusal(ReservedDirectory.NAME + " is reserved for partner copies");
        }
        return name.toString();
    }

    private static HintIOException refusal(String reason) {
        return new HintIOException(ErrorClass.BAD_FILE, reason);
    }
}
