package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.internal.select.Query;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Finds the file system of a name: by its prefix, else {@code ROMIO_FSTYPE_FORCE}, else the storage under it. What it
 * learns is kept per directory, so that opening a known directory's files costs no extra metadata call.
 */
public final class Locator {
    private static final String FORCE_VARIABLE = "ROMIO_FSTYPE_FORCE";
    private static final int MAX_LINKS = 40;
    private static final int MAX_CACHED = 4096;

    /** Mounts come and go, so nothing is believed for ever. */
    private static final long TRUST_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Selector<FileSystemType> selector;
    private final @Nullable FileSystemType forced;
    private final @Nullable Platform platform;
    private final BlockingPool pool;
    private final Map<Path, Directory> directories = new ConcurrentHashMap<>();
    private final Map<Path, Link> links = new ConcurrentHashMap<>();

    public Locator(
            Selector<FileSystemType> selector, Settings settings, @Nullable Platform platform, BlockingPool pool) {
        this.selector = selector;
        this.platform = platform;
        this.pool = pool;
        this.forced = settings.variable(FORCE_VARIABLE)
                .filter(value -> !value.isBlank())
                .map(this::forcedBy)
                .orElse(null);
    }

    private FileSystemType forcedBy(String value) {
        try {
            return named(value.strip().replaceFirst(":$", "").toLowerCase(Locale.ROOT));
        } catch (HintIOException unknown) {
            throw unknown.withReason(FORCE_VARIABLE + "=" + value + ": " + unknown.reason());
        }
    }

    /** The allowed file system of this name. */
    public FileSystemType named(String name) {
        return selector.selectNamed(name, type -> type).component();
    }

    /** Locates a name from what is cached, without looking whether the file itself is a link; null if too little is. */
    public @Nullable Location recall(String name) {
        Name parsed = parse(name);
        Link link = links.isEmpty() ? null : links.get(parsed.path);
        Path target = link != null && isFresh(link.seenAt) ? link.target : null;
        Directory directory = directories.get(directoryOf(target != null ? target : parsed.path));
        return directory != null && isFresh(directory.seenAt) ? directory.locate(parsed, target) : null;
    }

    /** As {@link #recall} if it can be, and otherwise as {@link #examine}. */
    public Mono<Location> locate(String name) {
        Location known = recall(name);
        return known != null ? Mono.just(known) : examine(name, false);
    }

    /** Locates a name by looking at it now. With {@code afresh}, its directory is examined again too. */
    public Mono<Location> examine(String name, boolean afresh) {
        return pool.call(() -> {
            Name parsed = parse(name);
            if (afresh) {
                directories.remove(directoryOf(parsed.path));
            }
            return examine(parsed);
        });
    }

    /** The absolute path of a name, without its prefix. */
    public Path pathOf(String name) {
        return parse(name).path;
    }

    private Location examine(Name name) throws IOException {
        Path target = followLinks(name.path);
        if (target.equals(name.path)) {
            links.remove(name.path);
        } else {
            remember(links, name.path, new Link(target, System.nanoTime()));
        }
        Path parent = directoryOf(target);
        Directory directory = directories.get(parent);
        if (directory == null || !isFresh(directory.seenAt)) {
            Volume volume = volumeOf(parent);
            // Whether the path has links matters only where an open could otherwise run on the loop.
            boolean linkFree = volume.isLocal() && parent.toRealPath().equals(parent.normalize());
            directory = new Directory(volume, forced != null ? forced : detect(volume), linkFree, System.nanoTime());
            remember(directories, parent, directory);
        }
        return directory.locate(name, target);
    }

    private static Path followLinks(Path path) throws IOException {
        Path target = path;
        for (int followed = 0; Files.isSymbolicLink(target); followed++) {
            if (followed == MAX_LINKS) {
                throw new HintIOException(Errno.ELOOP);
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    private Volume volumeOf(Path directory) throws IOException {
        if (platform != null) {
            return platform.volumeOf(directory);
        }
        FileStore store = Files.getFileStore(directory);
        return new Volume(store.type().replaceFirst("^nfs4$", "nfs"), store.getBlockSize(), -1);
    }

    /** The file system that serves a volume when nothing forces one. */
    public FileSystemType detect(Volume volume) {
        Query<FileSystemType, FileSystemType> recognising = type -> {
            if (!type.recognises(volume)) {
                throw new UnavailableException("it does not serve " + volume.type(), "force it with its prefix");
            }
            return type;
        };
        return selector.select(recognising, loser -> {}).component();
    }

    private Name parse(String name) {
        int colon = name.indexOf(':');
        String prefix = colon < 0 ? "" : name.substring(0, colon);
        boolean prefixed = colon > 0
                && selector.all().stream().anyMatch(type -> type.name().equals(prefix));
        String rest = prefixed ? name.substring(colon + 1) : name;
        if (rest.isEmpty()) {
            throw new HintIOException(ErrorClass.NO_SUCH_FILE, "the file name is empty", Errno.ENOENT, null);
        }
        if (rest.endsWith("/")) {
            // Path would drop the slash, and a file would be made where a directory was meant.
            throw new HintIOException(Errno.EISDIR);
        }
        return new Name(Path.of(rest).toAbsolutePath(), prefixed ? named(prefix) : null);
    }

    static Path directoryOf(Path path) {
        return Objects.requireNonNullElse(path.getParent(), path);
    }

    private static boolean isFresh(long seenAt) {
        return System.nanoTime() - seenAt < TRUST_NANOS;
    }

    private static <V> void remember(Map<Path, V> cache, Path key, V value) {
        if (cache.size() >= MAX_CACHED) {
            cache.clear();
        }
        cache.put(key, value);
    }

    private record Name(Path path, @Nullable FileSystemType prefix) {}

    private record Link(Path target, long seenAt) {}

    private record Directory(Volume volume, FileSystemType fileSystem, boolean linkFree, long seenAt) {
        /** {@code target} is null if the last component was not looked at. */
        Location locate(Name name, @Nullable Path target) {
            Path resolved = target != null ? target : name.path;
            FileSystemType type = name.prefix != null ? name.prefix : fileSystem;
            return new Location(
                    name.path, resolved, type, volume, target != null, linkFree && resolved.equals(name.path));
        }
    }
}
