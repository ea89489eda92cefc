package io.hintio.internal.file;

import io.hintio.core.Mode;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.Property;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.Set;

/**
 * What is fixed about a file from its open on.
 *
 * @param name the name as the caller gave it, for messages
 * @param ranks how many ranks opened it together
 * @param transfers the driver's description of how it makes this file's reads and writes, such as {@code ring}
 */
public record FileSpec(
        String name,
        Set<Mode> modes,
        int ranks,
        Location location,
        StartedDriver driver,
        String transfers,
        Locking locking) {
    public boolean has(Mode mode) {
        return modes.contains(mode);
    }

    public FileSystemType fileSystem() {
        return location.fileSystem();
    }

    public Mount mount() {
        return location.mount();
    }

    public Volume volume() {
        return location.volume();
    }

    /** Whether the file is on storage that the kernel has mounted, so that any driver can reach it. */
    public boolean isMounted() {
        return fileSystem().onlyDriver().isEmpty();
    }

    /** Whether the caller promised that no other handle, in any process or rank, has the file open. */
    public boolean isSoleHandle() {
        return ranks == 1 && has(Mode.UNIQUE_OPEN);
    }

    /** Whether another host may write the open file without this host's caches learning of it. */
    public boolean cacheMayGoStale() {
        return !mount().trust().has(Property.FRESH_BYTES) && !isSoleHandle();
    }

    /** Whether this open may have made the file's entry in its directory, which the first sync must then cover. */
    boolean mayHaveCreated() {
        return has(Mode.CREATE) && !has(Mode.REPLACE);
    }

    /** A copy with another location, for a file that has turned out to lie on another mount. */
    public FileSpec at(Location found, Locking lockingThere) {
        return new FileSpec(name, modes, ranks, found, driver, transfers, lockingThere);
    }
}
