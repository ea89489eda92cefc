package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Finds the mount and the file system of a name.
 *
 * <p>Any directory of a path may be a link to another mount, so each is looked up in turn, on the mount that holds it.
 * The answers are cached, so that the files of a known directory cost no look-up. If a look-up fails, the name is
 * assigned to the mount reached so far. No error is reported here, because the call that follows will meet the same
 * one.
 */
public final class Locator {
    /** The most links that Linux follows in one path. */
    public static final int MAX_LINKS = 40;

    private static final Logger LOG = Logs.of(Locator.class);

    private static final int MAX_KEPT = 4096;
    private static final Path DOT = Path.of(".");
    private static final Path DOT_DOT = Path.of("..");

    /** How long a look-up stays cached. It must expire, since another program may replace a directory with a link. */
    private static final long TRUST_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final FileSystemTypes fileSystems;
    private final Mounts mounts;
    private final Drivers drivers;
    private final Namespace kernel;
    private final Map<Path, Directory> directories = new ConcurrentHashMap<>();
    private final Map<Path, CompletableFuture<Found>> beingLookedUp = new ConcurrentHashMap<>();
    private final List<Location> refusingLinks = new CopyOnWriteArrayList<>();
    private volatile @Nullable Detected lastDetected;

    /** What a look-up found. {@code link} is the absolute target, if it is a link. */
    record Found(boolean exists, @Nullable Path link) {
        static final Found NOTHING = new Found(false, null);
    }

    /** {@code table} is the state of the mounts in which it was found, and null if it was not found. */
    private record Directory(Path real, Mount mount, Mounts.@Nullable Table table, long seenAt) {
        Directory missing(Path name) {
            return new Directory(real.resolve(name), mount, null, seenAt);
        }
    }

    private record Detected(Mount mount, FileSystemType type) {}

    public Locator(FileSystemTypes fileSystems, Mounts mounts, Drivers drivers) {
        this.fileSystems = fileSystems;
        this.mounts = mounts;
        this.drivers = drivers;
        this.kernel = drivers.kernelNamespace();
        // A late call may have been led to a hung mount by a new link. Later calls then find that mount for themselves.
        mounts.startWatching(directories::clear);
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
        return examine(new FileSystemTypes.Parsed(path.toAbsolutePath(), StandardFileSystem.ALL.get(0), ""), caller);
    }

    private Location examine(FileSystemTypes.Parsed parsed, Caller caller) {
        Path next = parsed.path();
        for (int linksLeft = MAX_LINKS; linksLeft >= 0; linksLeft--) {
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
            next = caller.lookUp(found.mount(), target, () -> lookUp(found.mount(), namespace, target, caller)).link;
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
        long now = System.nanoTime();
        Directory known = recall(directory, mounts.tableIfCurrent(now), now);
        Directory parent = known != null ? known : findDirectory(directory, new AtomicInteger(MAX_LINKS), caller);
        boolean mayBeDots = target.toString().endsWith(".");
        Path real = parent.real.equals(directory) && !mayBeDots
                ? target
                : step(parent.real, requireNonNullElse(target.getFileName(), DOT));
        Mount mount = mayBeDots ? mounts.holding(real) : requireNonNullElse(mounts.at(real), parent.mount);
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

    /** Notes that a located name is a directory and no link, which spares its files a look-up. */
    public void noteDirectory(Location directory) {
        Mounts.Table table = mounts.tableIfCurrent(System.nanoTime());
        if (table != null
                && directory.fileSystem().onlyDriver().isEmpty()
                && recall(directory.directory(), table) != null) {
            keep(directory.target(), new Directory(directory.real(), directory.mount(), table, System.nanoTime()));
        }
    }

    /**
     * Notes that a name was renamed or deleted. If it was a cached directory, the whole cache is dropped, since every
     * name below it may lead elsewhere too.
     */
    public void forget(Location changed) {
        if (directories.containsKey(changed.target()) || directories.containsKey(changed.real())) {
            directories.clear();
        }
    }

    /**
     * Drops the cached directories on the path to this location. It also drops every cached path that goes through a
     * link, since such a link may lead through one of those directories.
     */
    public void forgetWayTo(Location location) {
        directories
                .entrySet()
                .removeIf(known -> !known.getKey().equals(known.getValue().real)
                        || location.target().startsWith(known.getKey())
                        || location.real().startsWith(known.getKey()));
    }

    public boolean isMountPoint(Location location) {
        return location.fileSystem().onlyDriver().isEmpty() && mounts.at(location.real()) != null;
    }

    /** Whether a file that was opened at this location has turned out to lie on another mount. */
    public boolean isElsewhere(Location location, FileInfo.Identity opened) {
        long expected = location.volume().device();
        return expected >= 0 && opened.device() != expected && mounts.hasDevice(opened.device());
    }

    /** Drops every cached look-up. */
    public void forgetAll() {
        directories.clear();
    }

    public FileSystemTypes fileSystems() {
        return fileSystems;
    }

    /** Goes down from the nearest known directory, a component at a time. */
    private Directory findDirectory(Path goal, AtomicInteger linksLeft, Caller caller) {
        Mounts.Table table = mounts.currentTable(false, caller);
        Path at = goal;
        Directory here = recall(at, table);
        while (here == null && at.getParent() != null) {
            at = at.getParent();
            here = recall(at, table);
        }
        if (here == null) {
            here = new Directory(at, mounts.ofPointOrRoot(at), table, System.nanoTime());
            keep(at, here);
        }
        while (!at.equals(goal)) {
            if (here.table == null) {
                return here.missing(goal.subpath(at.getNameCount(), goal.getNameCount()));
            }
            Path name = goal.getName(at.getNameCount());
            here = enter(here, name, linksLeft, caller);
            at = at.resolve(name);
            keep(at, here);
        }
        return here;
    }

    private Directory enter(Directory parent, Path name, AtomicInteger linksLeft, Caller caller) {
        Path real = step(parent.real, name);
        Mount mount = mounts.holding(real);
        boolean automounts = mount.entry().type().equals("autofs");
        if (!automounts && (!real.endsWith(name) || mounts.at(real) != null)) {
            // ".", ".." and a mount point cannot be links, so they need no look-up.
            return new Directory(real, mount, parent.table, parent.seenAt);
        }
        Mounts.Table remembered = automounts ? null : parent.table;
        Directory kept = recallReal(real, remembered);
        if (kept != null) {
            return kept;
        }
        // The automounter mounts a directory only when something inside it is looked up, hence the "/.".
        Path asked = automounts ? real.resolve(DOT) : real;
        Found found = caller.lookUp(mount, asked, () -> lookUpOnce(mount, asked, remembered, caller));
        if (found.link != null && linksLeft.getAndDecrement() > 0) {
            return findDirectory(found.link, linksLeft, caller);
        }
        if (!found.exists || found.link != null) {
            return parent.missing(name);
        }
        Mounts.Table table = automounts ? mounts.currentTable(true, caller) : parent.table;
        return new Directory(real, mounts.holding(real), table, System.nanoTime());
    }

    /**
     * Lets all who want a directory at the same moment share one look-up. Its answer is cached before the sharing ends, so
     * that whoever comes too late to share finds it there.
     */
    private Found lookUpOnce(Mount mount, Path path, Mounts.@Nullable Table table, Caller caller) {
        caller.moveTo(mount.queue(), NameCall.LOOKUP, path);
        HintIOException refusal = mount.queue().refusal();
        if (refusal != null) {
            throw refusal;
        }
        CompletableFuture<Found> own = new CompletableFuture<>();
        CompletableFuture<Found> shared = beingLookedUp.putIfAbsent(path, own);
        if (shared != null) {
            return shared.join();
        }
        Found found = Found.NOTHING;
        try {
            if (recallReal(path, table) != null) {
                found = new Found(true, null);
            } else {
                found = mount.finish(NameCall.LOOKUP, path, () -> readLink(mount, kernel, path));
                if (found.exists && found.link == null) {
                    keep(path, new Directory(path, mount, table, System.nanoTime()));
                }
            }
            return found;
        } finally {
            beingLookedUp.remove(path);
            own.complete(found);
        }
    }

    private static Found lookUp(Mount mount, Namespace namespace, Path path, Caller caller) {
        return caller.call(mount, NameCall.LOOKUP, path, () -> readLink(mount, namespace, path));
    }

    /** Finds out whether the name exists and whether it is a link. Blocks. */
    private static Found readLink(Mount mount, Namespace namespace, Path path) {
        try {
            Path target = StaleNames.call(mount, namespace, path, () -> namespace.readLink(path))
                    .orElse(null);
            return new Found(true, target == null ? null : LinkTargets.resolve(path, target));
        } catch (IOException | HintIOException failure) {
            LOG.debug("{} cannot be looked up", path, failure);
            return Found.NOTHING;
        }
    }

    private static Path step(Path real, Path name) {
        if (name.equals(DOT)) {
            return real;
        }
        return name.equals(DOT_DOT) ? requireNonNullElse(real.getParent(), real) : real.resolve(name);
    }

    /** Null also if the path is known to be a link. */
    private @Nullable Directory recallReal(Path real, Mounts.@Nullable Table table) {
        Directory known = recall(real, table);
        return known != null && known.real.equals(real) ? known : null;
    }

    private @Nullable Directory recall(Path path, Mounts.@Nullable Table table) {
        return recall(path, table, System.nanoTime());
    }

    private @Nullable Directory recall(Path path, Mounts.@Nullable Table table, long now) {
        Directory known = directories.get(path);
        if (known == null || table == null || now - known.seenAt > TRUST_NANOS) {
            return null;
        }
        if (known.table == table) {
            return known;
        }
        // Something was mounted or unmounted since the look-up. The answer still holds if the path has no links and is
        // on the same mount as before.
        if (!known.real.equals(path) || mounts.holding(path) != known.mount) {
            return null;
        }
        Directory confirmed = new Directory(path, known.mount, table, known.seenAt);
        directories.replace(path, known, confirmed);
        return confirmed;
    }

    private void keep(Path path, Directory directory) {
        if (directory.table == null) {
            return;
        }
        if (directories.size() >= MAX_KEPT) {
            directories.clear();
        }
        directories.put(path, directory);
    }
}
