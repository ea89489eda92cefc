package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.nio.file.Path;

/**
 * Where a name leads. Calls to the storage use {@code path} or {@code target}, never {@code real}. The kernel thus
 * resolves the links in the directories itself, and an outdated entry in hintio's cache cannot send a call to the wrong
 * file.
 *
 * @param path the absolute path, without a prefix
 * @param target the same, with the links of its last component followed if {@code examined}
 * @param real the target with all links resolved, as far as hintio knows them
 * @param examined whether the target's last component is known not to be a link. If it is not known, a call must refuse
 *     to follow a link there.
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

    /**
     * Whether hintio has looked up the path's directories and found no link among them. It is false on storage without
     * a mount, where directories are not looked up.
     */
    public boolean isLinkFree() {
        return real.equals(path) && fileSystem.onlyDriver().isEmpty();
    }

    /** The same place under another file system's rules. */
    public Location under(FileSystemType rules) {
        return new Location(path, target, real, mount, rules, examined, warning);
    }
}
