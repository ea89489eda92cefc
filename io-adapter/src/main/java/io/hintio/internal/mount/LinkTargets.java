package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.posix.PathBytes;
import java.nio.file.Path;

/** The JDK keeps a link's target byte for byte, and takes {@code /mnt/nfs/} for another path than {@code /mnt/nfs}. */
final class LinkTargets {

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
        String bytes = PathBytes.of(absolute).replaceAll("/+", "/");
        return PathBytes.toPath(bytes.endsWith("/") ? bytes + "." : bytes);
    }
}
