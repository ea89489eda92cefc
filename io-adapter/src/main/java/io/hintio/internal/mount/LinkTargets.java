package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.posix.PathBytes;
import java.nio.file.Path;

/**
 * Normalises the targets of links. The JDK keeps a target byte for byte, so it would treat {@code /mnt/nfs/} as a
 * different path from the mount point {@code /mnt/nfs}.
 */
final class LinkTargets {

    private LinkTargets() {}

    /**
     * The absolute path that the link leads to, without repeated slashes. A trailing slash becomes {@code /.}, which
     * also requires the target to be a directory.
     */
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
