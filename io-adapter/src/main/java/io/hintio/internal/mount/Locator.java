package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.KnownDirectories.Directory;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.LinkWalk;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Finds the mount and the file system of a name. */
public final class Locator {
    private final FileSystemTypes fileSystems;
    private final Mounts mounts;
    private final Drivers drivers;
    private final Namespace kernel;
    private final KnownDirectories directories;
    private final List<Location> refusingLinks = new CopyOnWriteArrayList<>();
    private volatile @Nullable Detected lastDetected;

    private record Detected(Mount mount, FileSystemType type) {}

    public Locator(FileSystemTypes fileSystems, Mounts mounts, Drivers drivers) {
        this.fileSystems = fileSystems;
        this.mounts = mounts;
        this.drivers = drivers;
        this.kernel = drivers.kernelNamespace();
        this.directories = new KnownDirectories(mounts, kernel);
    }

    /** Locates a name without looking whether it is itself a link. It makes no call if the directory is known. */
    public Location locate(FileName name, Caller caller) {
        FileSystemTypes.Parsed parsed = fileSystems.parse(name);
        return locate(parsed, parsed.path(), false, caller);
    }

    /** Locates a name, and follows it if it is a link. */
    public Location examine(FileName name, Caller caller) {
        return examine(fileSystems.parse(name), caller);
    }

    /** As {@link #examine}, for a file that hintio reads for itself. No prefix or variable applies to it. */
    Location examineConfiguration(Path path, Caller caller) {
        return examine(
                new FileSystemTypes.Parsed(FileSystemTypes.absolute(path), StandardFileSystem.ALL.get(0), ""), caller);
    }

    private Location examine(FileSystemTypes.Parsed parsed, Caller caller) {
        Path next = parsed.path();
        for (int linksLeft = LinkWalk.MAX_LINKS; linksLeft >= 0; linksLeft--) {
            Path target = next;
            Location found = locate(parsed, target, true, caller);
            if (refusesLinks(found)) {
                // The call itself fails if the name is a link.
                return found;
            }
            Namespace namespace =
                    found.fileSystem().onlyDriver().map(drivers::namespaceOf).orElse(kernel);
            // This look-up is not shared with other callers, since one that began earlier may have missed a change that
            // this caller has already made or seen.
            next = caller.lookUp(
                            found.mount(),
                            target,
                            () -> caller.call(
                                    found.mount(),
                                    NameCall.LOOKUP,
                                    target,
                                    () -> Found.at(found.mount(), namespace, target)))
                    .link();
            if (next == null) {
                return found;
            }
        }
        throw new HintIOException(Errno.ELOOP);
    }

    /** Notes that the driver follows no link below this directory, so that {@link #examine} follows none either. */
    public void refuseLinksBelow(Location directory) {
        synchronized (refusingLinks) {
            if (refusingLinks.stream()
                    .noneMatch(top -> top.path().equals(directory.path())
                            && top.fileSystem().equals(directory.fileSystem()))) {
                refusingLinks.add(directory);
            }
        }
    }

    /** Whether locating this name has asked its storage about it, and found that it is no link. */
    public boolean hasLookedUp(Location location) {
        return location.examined() && !refusesLinks(location);
    }

    public boolean refusesLinks(Location location) {
        boolean below = false;
        for (Location top : refusingLinks) {
            if (top.fileSystem().onlyDriver().equals(location.fileSystem().onlyDriver())) {
                if (location.target().equals(top.path())) {
                    return false;
                }
                below |= location.target().startsWith(top.path());
            }
        }
        return below;
    }

    private Location locate(FileSystemTypes.Parsed parsed, Path target, boolean examined, Caller caller) {
        FileSystemType named = parsed.type();
        if (named != null && named.onlyDriver().isPresent()) {
            return new Location(parsed.path(), target, target, mounts.ofUnmounted(named), named, examined, "");
        }
        Path directory = requireNonNullElse(target.getParent(), target);
        Directory parent = directories.find(directory, caller);
        boolean mayBeDots = target.toString().endsWith(".");
        Path real = parent.real().equals(directory) && !mayBeDots
                ? target
                : parent.step(requireNonNullElse(target.getFileName(), Path.of(".")));
        Mount mount = mayBeDots ? mounts.holding(real) : requireNonNullElse(mounts.at(real), parent.mount());
        mount.measure(caller);
        FileSystemType type = named != null ? named : detect(mount);
        return new Location(parsed.path(), target, real, mount, type, examined, parsed.warning());
    }

    private FileSystemType detect(Mount mount) {
        Detected detected = lastDetected;
        if (detected == null || detected.mount != mount) {
            detected = new Detected(mount, fileSystems.detect(mount.volume()));
            lastDetected = detected;
        }
        return detected.type;
    }

    /** Locates an entry of a located directory, without a call to the storage. The entry may be a mount point. */
    public Location entryOf(Location directory, Path entry) {
        Path real = directory.real().resolve(entry.getFileName());
        Mount own = directory.fileSystem().onlyDriver().isPresent() ? null : mounts.at(real);
        return new Location(
                entry, entry, real, requireNonNullElse(own, directory.mount()), directory.fileSystem(), false, "");
    }

    public boolean isMountPoint(Location location) {
        return location.fileSystem().onlyDriver().isEmpty() && mounts.at(location.real()) != null;
    }

    /** Whether a file that was opened at this location has turned out to lie on another mount. */
    public boolean isElsewhere(Location location, FileInfo.Identity opened) {
        long expected = location.volume().device();
        return expected >= 0 && opened.device() != expected && mounts.hasDevice(opened.device());
    }

    public KnownDirectories directories() {
        return directories;
    }

    public FileSystemTypes fileSystems() {
        return fileSystems;
    }
}
