package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;

/** The JDK keeps a link's target byte for byte, and takes {@code /mnt/nfs/} for another path than {@code /mnt/nfs}. */
final class LinkTargets {
    private static final String NOWHERE = "/dev/null";

    private LinkTargets() {}

    /** Where the link leads, without spare slashes. A dot takes the place of a last one, since both demand a directory. */
    static Path resolve(Path link, Path target) {
        Path absolute = link.resolveSibling(target);
        String text = absolute.toString();
        if (absolute.getNameCount() == 0) {
            return requireNonNull(absolute.getRoot());
        }
        if (!text.endsWith("/") && !text.contains("//")) {
            return absolute;
        }
        // Only a URI spells every byte. Making one looks at the path, which below a device touches no storage.
        String spelled = Path.of(NOWHERE)
                .resolve(absolute.subpath(0, absolute.getNameCount()))
                .toUri()
                .getRawPath()
                .substring(NOWHERE.length())
                .replaceAll("/+", "/");
        return Path.of(URI.create("file://" + spelled + (spelled.endsWith("/") ? "." : "")));
    }
}
