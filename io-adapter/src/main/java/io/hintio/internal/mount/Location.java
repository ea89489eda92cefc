package io.hintio.internal.mount;

import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.nio.file.Path;

/**
 * Where a name leads.
 *
 * @param path the absolute path, without a prefix
 * @param target the same path with the links of its last component followed, if they were looked at
 * @param examined whether they were; if not, an open must refuse to follow a link, which may lead to other storage
 * @param linkFree whether no component of the path is known to be a link
 */
public record Location(
        Path path, Path target, FileSystemType fileSystem, Volume volume, boolean examined, boolean linkFree) {

    /** The directory that holds the file's entry. */
    public Path directory() {
        return Locator.directoryOf(target);
    }
}
