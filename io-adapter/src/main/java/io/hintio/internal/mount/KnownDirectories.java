package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.HintIOException;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a directory really is, and remembers it, so that its files cost no look-up.
 *
 * <p>Any directory of a path may be a link to another mount, so each is looked up in turn, on the mount that holds it.
 * If a look-up fails, the directory is assigned to the mount reached so far. No error is reported here, because the call
 * that follows will meet the same one.
 */
public final class KnownDirectories {
    private static final int MAX_KEPT = 4096;
    private static final Path DOT = Path.of(".");
    private static final Path DOT_DOT = Path.of("..");

    /** How long a look-up stays cached. It must expire, since another program may replace a directory with a link. */
    private static final long TRUST_NANOS = TimeUnit.MINUTES.toNanos(1);

    /**
     * The same where a client may have cached a name that another host has changed, since only the look-up has it ask its
     * server about a directory. Asking at every call would make all calls take turns at the topmost one.
     */
    private static final long DOUBTFUL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Mounts mounts;
    private final Namespace kernel;
    private final Map<Path, Directory> directories = new ConcurrentHashMap<>();

    /** The real paths of the links that have led to those directories. */
    private final Set<Path> links = ConcurrentHashMap.newKeySet();

    private final Map<Path, CompletableFuture<Found>> beingLookedUp = new ConcurrentHashMap<>();

    /** {@code table} is the state of the mounts in which it was found, and null if it was not found. */
    record Directory(Path real, Mount mount, Mounts.@Nullable Table table, long seenAt) {
        Directory missing(Path name) {
            return new Directory(real.resolve(name), mount, null, seenAt);
        }

        /** The real path of one of its entries that is no link, or of "." or "..". */
        Path step(Path name) {
            if (name.equals(DOT)) {
                return real;
            }
            return name.equals(DOT_DOT) ? requireNonNullElse(real.getParent(), real) : real.resolve(name);
        }
    }

    KnownDirectories(Mounts mounts, Namespace kernel) {
        this.mounts = mounts;
        this.kernel = kernel;
        // A late call may have been led to a hung mount by a new link. Later calls then find that mount for themselves.
        mounts.startWatching(this::forgetAll);
    }

    /** It makes no call if the directory is known. */
    Directory find(Path directory, Caller caller) {
        long now = System.nanoTime();
        Directory known = recall(directory, mounts.tableIfCurrent(now), now);
        return known != null ? known : new Walk(caller).to(directory);
    }

    /** Notes that a located name is a directory and no link, which spares its files a look-up. */
    public void note(Location directory) {
        Mounts.Table table = mounts.tableIfCurrent(System.nanoTime());
        if (table != null
                && directory.fileSystem().onlyDriver().isEmpty()
                && !automounts(directory.mount())
                && recall(directory.directory(), table) != null) {
            keep(directory.target(), new Directory(directory.real(), directory.mount(), table, System.nanoTime()));
        }
    }

    /**
     * Notes that a name was renamed or deleted. If it was a cached directory, the whole cache is dropped, since every
     * name below it may lead elsewhere too.
     */
    public void forget(Location changed) {
        if (directories.containsKey(changed.target())
                || directories.containsKey(changed.real())
                || links.contains(changed.real())) {
            forgetAll();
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

    /** Drops every cached look-up. */
    public void forgetAll() {
        links.clear();
        directories.clear();
    }

    private final class Walk extends MountedWalk {
        private final Caller caller;
        private Directory here;

        Walk(Caller caller) {
            this.caller = caller;
            this.here = root();
        }

        Directory to(Path goal) {
            Path at = skipToNearestKnown(goal);
            while (!at.equals(goal)) {
                Path name = goal.getName(at.getNameCount());
                follow(name);
                at = at.resolve(name);
                keep(at, here);
            }
            return here;
        }

        /** Goes to the longest start of the path that is known, and gives that. */
        private Path skipToNearestKnown(Path goal) {
            returnToRoot();
            for (Path at = goal; at != null; at = at.getParent()) {
                Directory known = recall(at, here.table);
                if (known != null) {
                    here = known;
                    return at;
                }
            }
            return ROOT;
        }

        private Directory root() {
            Mounts.Table table = mounts.currentTable(false, caller);
            Directory root = recall(ROOT, table);
            if (root == null) {
                root = new Directory(ROOT, mounts.ofPointOrRoot(ROOT), table, System.nanoTime());
                keep(ROOT, root);
            }
            return root;
        }

        @Override
        protected void returnToRoot() {
            here = root();
        }

        @Override
        protected @Nullable Path enter(Path name) {
            Directory parent = here;
            if (parent.table == null) {
                here = parent.missing(name);
                return null;
            }
            Path real = parent.step(name);
            Mount mount = mounts.holding(real);
            boolean automounts = automounts(mount);
            Mounts.Table remembered = automounts ? null : parent.table;
            // ".", ".." and a mount point cannot be links, so they need no look-up.
            Directory known = !automounts && (!real.endsWith(name) || mounts.at(real) != null)
                    ? new Directory(real, mount, parent.table, System.nanoTime())
                    : recallReal(real, remembered);
            if (known != null) {
                here = known;
                return null;
            }
            // The automounter mounts a directory only when something inside it is looked up, hence the "/.".
            Path asked = automounts ? real.resolve(DOT) : real;
            Found found = caller.lookUp(mount, asked, () -> lookUpOnce(mount, asked, remembered, caller));
            if (found.link() != null && !refusesLinks()) {
                links.add(real);
                Path target = found.link();
                int skipped = skipToNearestKnown(target).getNameCount();
                return skipped == target.getNameCount() ? DOT : target.subpath(skipped, target.getNameCount());
            }
            if (!found.exists() || found.link() != null) {
                here = parent.missing(name);
            } else {
                Mounts.Table table = automounts ? mounts.currentTable(true, caller) : parent.table;
                here = new Directory(real, mounts.holding(real), table, System.nanoTime());
            }
            return null;
        }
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
                found = mount.finish(NameCall.LOOKUP, path, () -> Found.at(mount, kernel, path));
                if (found.exists() && found.link() == null) {
                    keep(path, new Directory(path, mount, table, System.nanoTime()));
                }
            }
            return found;
        } finally {
            beingLookedUp.remove(path);
            own.complete(found);
        }
    }

    /** What such a mount's directory holds is known only once something inside it has been looked up. */
    private static boolean automounts(Mount mount) {
        return mount.entry().type().equals("autofs");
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
        if (known == null || table == null || now - known.seenAt > lifetimeNanos(path, known)) {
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

    /** A link on the way may lie on any mount. */
    private static long lifetimeNanos(Path path, Directory known) {
        return known.mount.trust().has(Property.FRESH_NAMES) && known.real.equals(path) ? TRUST_NANOS : DOUBTFUL_NANOS;
    }

    private void keep(Path path, Directory directory) {
        if (directory.table == null) {
            return;
        }
        if (directories.size() + links.size() >= MAX_KEPT) {
            forgetAll();
        }
        directories.put(path, directory);
    }
}
