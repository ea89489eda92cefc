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
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;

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

    /** How long a look-up stays cached. It must expire, since another program may replace a directory with a link. */
    private static final long TRUST_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final FileSystemTypes fileSystems;
    private final Mounts mounts;
    private final Drivers drivers;
    private final Namespace kernel;
    private final Map<Path, Directory> directories = new ConcurrentHashMap<>();
    private final List<Location> refusingLinks = new CopyOnWriteArrayList<>();
    private volatile @Nullable Detected lastDetected;

    /** What a look-up found. {@code link} is the absolute target, if it is a link. */
    record Found(boolean exists, @Nullable Path link) {}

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
        mounts.watchForStrays(new StrayCalls(mounts, kernel, directories::clear));
    }

    /** Locates a name without looking whether it is itself a link. It makes no call if the directory is known. */
    public Mono<Location> locate(FileName name, Cancellation cancellation) {
        FileSystemTypes.Parsed parsed = fileSystems.parse(name);
        return locate(parsed, parsed.path(), false, cancellation);
    }

    /** Locates a name, and follows it if it is a link. */
    public Mono<Location> examine(FileName name, Cancellation cancellation) {
        FileSystemTypes.Parsed parsed = fileSystems.parse(name);
        return examine(parsed, parsed.path(), MAX_LINKS, cancellation);
    }

    /** As {@link #examine}, for a file that hintio reads for itself. No prefix or variable applies to it. */
    public Mono<Location> examineConfiguration(Path path, Cancellation cancellation) {
        Path absolute = path.toAbsolutePath();
        return examine(
                new FileSystemTypes.Parsed(absolute, StandardFileSystem.ALL.get(0), ""),
                absolute,
                MAX_LINKS,
                cancellation);
    }

    private Mono<Location> examine(
            FileSystemTypes.Parsed parsed, Path target, int linksLeft, Cancellation cancellation) {
        return locate(parsed, target, true, cancellation).flatMap(found -> {
            if (refusesLinks(found)) {
                // The call itself fails if the name is a link.
                return Mono.just(found);
            }
            Namespace namespace =
                    found.fileSystem().onlyDriver().map(drivers::namespaceOf).orElse(kernel);
            // This look-up is not shared with other callers, since one that began earlier may have missed a change that
            // this caller has already made or seen.
            return found.mount()
                    .call(NameCall.LOOKUP, target, cancellation, () -> lookUp(found.mount(), namespace, target))
                    .flatMap(last -> {
                        if (last.link != null && linksLeft == 0) {
                            return Mono.error(new HintIOException(Errno.ELOOP));
                        }
                        return last.link == null
                                ? Mono.just(found)
                                : examine(parsed, last.link, linksLeft - 1, cancellation);
                    });
        });
    }

    /** Notes that the driver follows no link below this directory, so that {@link #examine} follows none either. */
    public void refuseLinksBelow(Location directory) {
        refusingLinks.add(directory);
    }

    private boolean refusesLinks(Location location) {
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

    private Mono<Location> locate(
            FileSystemTypes.Parsed parsed, Path target, boolean examined, Cancellation cancellation) {
        FileSystemType named = parsed.type();
        if (named != null && named.onlyDriver().isPresent()) {
            return Mono.just(
                    new Location(parsed.path(), target, target, mounts.ofUnmounted(named), named, examined, ""));
        }
        Path parent = requireNonNullElse(target.getParent(), target);
        Directory known = recall(parent, mounts.tableIfCurrent());
        return known != null
                ? locateIn(known, parsed, target, examined, cancellation)
                : findDirectory(parent, new AtomicInteger(MAX_LINKS), cancellation)
                        .flatMap(found -> locateIn(found, parsed, target, examined, cancellation));
    }

    private Mono<Location> locateIn(
            Directory parent, FileSystemTypes.Parsed parsed, Path target, boolean examined, Cancellation cancellation) {
        Path name = target.getFileName();
        Path real = name == null ? parent.real : step(parent.real, name);
        Mount mount = name != null && name.toString().equals("..")
                ? mounts.holding(real)
                : requireNonNullElse(mounts.at(real), parent.mount);
        return mount.isMeasured()
                ? Mono.just(location(parsed, target, real, mount, examined))
                : mount.measure(cancellation).map(measured -> location(parsed, target, real, measured, examined));
    }

    private Location location(FileSystemTypes.Parsed parsed, Path target, Path real, Mount mount, boolean examined) {
        FileSystemType type = parsed.type() != null ? parsed.type() : detect(mount);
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
        Mounts.Table table = mounts.tableIfCurrent();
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

    private Mono<Directory> findDirectory(Path path, AtomicInteger linksLeft, Cancellation cancellation) {
        return mounts.currentTable(false).flatMap(table -> {
            Path nearest = path;
            Directory known = recall(nearest, table);
            while (known == null && nearest.getParent() != null) {
                nearest = nearest.getParent();
                known = recall(nearest, table);
            }
            if (known == null) {
                known = new Directory(nearest, mounts.ofPointOrRoot(nearest), table, System.nanoTime());
                keep(nearest, known);
            }
            return descend(nearest, known, path, linksLeft, cancellation);
        });
    }

    /** Goes down from the directory {@code at} to {@code goal}, a component at a time. */
    private Mono<Directory> descend(
            Path at, Directory here, Path goal, AtomicInteger linksLeft, Cancellation cancellation) {
        if (at.equals(goal)) {
            return Mono.just(here);
        }
        if (here.table == null) {
            return Mono.just(here.missing(goal.subpath(at.getNameCount(), goal.getNameCount())));
        }
        Path name = goal.getName(at.getNameCount());
        return enter(here, name, linksLeft, cancellation).flatMap(next -> {
            keep(at.resolve(name), next);
            return descend(at.resolve(name), next, goal, linksLeft, cancellation);
        });
    }

    private Mono<Directory> enter(Directory parent, Path name, AtomicInteger linksLeft, Cancellation cancellation) {
        Path real = step(parent.real, name);
        Mount mount = mounts.holding(real);
        boolean automounts = mount.entry().type().equals("autofs");
        if (!automounts && (!real.endsWith(name) || mounts.at(real) != null)) {
            // ".", ".." and a mount point cannot be links, so they need no look-up.
            return Mono.just(new Directory(real, mount, parent.table, parent.seenAt));
        }
        // The automounter mounts a directory only when something inside it is looked up, hence the "/.".
        Path asked = automounts ? real.resolve(".") : real;
        Supplier<@Nullable Found> known = () -> {
            Directory kept = automounts ? null : recall(real, parent.table);
            return kept != null && kept.real.equals(real) ? new Found(true, null) : null;
        };
        Callable<Found> lookUp = () -> {
            Found found = lookUp(mount, kernel, asked);
            if (!automounts && found.exists && found.link == null) {
                keep(real, new Directory(real, mount, parent.table, System.nanoTime()));
            }
            return found;
        };
        return mount.lookUps.call(asked, cancellation, known, lookUp).flatMap(found -> {
            if (found.link != null && linksLeft.getAndDecrement() > 0) {
                return findDirectory(found.link, linksLeft, cancellation);
            }
            if (!found.exists || found.link != null) {
                return Mono.just(parent.missing(name));
            }
            return automounts
                    ? mounts.currentTable(true)
                            .map(table -> new Directory(real, mounts.holding(real), table, System.nanoTime()))
                    : Mono.just(new Directory(real, mount, parent.table, System.nanoTime()));
        });
    }

    /** Finds out whether the name exists and whether it is a link. Blocks. */
    private static Found lookUp(Mount mount, Namespace namespace, Path path) {
        return lookUp(path, () -> StaleNames.call(mount, namespace, path, () -> namespace.readLink(path)));
    }

    static Found lookUp(Path path, StaleNames.Attempt<Optional<Path>> readLink) {
        try {
            return new Found(
                    true,
                    readLink.make()
                            .map(target -> LinkTargets.resolve(path, target))
                            .orElse(null));
        } catch (IOException | HintIOException failure) {
            LOG.debug("{} cannot be looked up", path, failure);
            return new Found(false, null);
        }
    }

    static Path step(Path real, Path name) {
        return switch (name.toString()) {
            case "." -> real;
            case ".." -> requireNonNullElse(real.getParent(), real);
            default -> real.resolve(name);
        };
    }

    private @Nullable Directory recall(Path path, Mounts.@Nullable Table table) {
        Directory known = directories.get(path);
        if (known == null || table == null || System.nanoTime() - known.seenAt > TRUST_NANOS) {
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
