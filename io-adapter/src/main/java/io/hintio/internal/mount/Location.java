package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.nio.file.Path;

/**
 * Where a name leads. Calls are made with {@code path} or {@code target}, so the kernel has the last word on the links
 * in the directories, and what hintio remembers of them can never send a call to the wrong file.
 *
 * @param path the absolute path, without a prefix
 * @param target the same, with the links of its last component followed if {@code examined}
 * @param real the target without any link, as far as is known
 * @param examined whether the last component is known to be no link; if not, a call must refuse to follow one
 * @param warning why the name's prefix was not followed; otherwise empty
 */
public record Location(
        Path path, Path target, Path real, Mount mount, FileSystemType fileSystem, boolean examined, String warning) {
    public Volume volume() {
        return mount.volume();
    }

    /** The directory that holds the file's entry. */
    public Path directory() {
        return requireNonNullElse(target.getParent(), target);
    }

    /** Whether no component of the path is known to be a link. Directories are looked up only on a mount. */
    public boolean isLinkFree() {
        return real.equals(path) && fileSystem.onlyDriver().isEmpty();
    }

    /** The same place under another file system's rules. */
    public Location under(FileSystemType rules) {
        return new Location(path, target, real, mount, rules, examined, warning);
    }
}
