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
        // The name is walked as it was given, since .. after a link leads to the parent of the link's target.
        Path name = Path.of(".", given);
        Path root = RealPath.of(storage, device);
        if (followLastLink || name.getParent() == null) {
            return within(device, root, RealPath.below(storage, root, name));
        }
        Path directory = RealPath.below(storage, root, name.getParent());
        return within(device, root, directory.resolve(name.getFileName()).normalize());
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
