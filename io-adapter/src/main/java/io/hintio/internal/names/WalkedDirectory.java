package io.hintio.internal.names;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One directory of a {@link TreeWalk}. It stays open until all below it is done, and its entries are reached through
 * it, so a link that another program puts in a directory's place cannot lead the walk out of the tree.
 */
final class WalkedDirectory {
    /** The most entries that one call reads. */
    static final int BATCH = 128;

    /** Some servers skip entries when a directory shrinks while it is read, so a delete may have to read it again. */
    private static final int MAX_PASSES = 16;

    final @Nullable WalkedDirectory parent;
    final Location location;
    final int depth;

    // The walk's thread only.
    final Queue<Namespace.Entry> unvisited = new ArrayDeque<>(1);
    /** How many parts of its work are unfinished: one for reading it, and one for each entry and each subdirectory. */
    int unfinished = 1;

    private final Namespace namespace;
    private final Locator locator;
    private volatile Namespace.@Nullable Listing listing;
    private int passes;

    WalkedDirectory(@Nullable WalkedDirectory parent, Location location, Namespace namespace, Locator locator) {
        this.locator = locator;
        this.parent = parent;
        this.location = location;
        this.depth = parent == null ? 0 : parent.depth + 1;
        this.namespace = namespace;
    }

    Namespace.Listing listing() {
        return requireNonNull(listing);
    }

    /** Reads the next entries. A result of fewer than {@link #BATCH} means that there are no more. Blocks. */
    List<Namespace.Entry> read(boolean toDelete) throws IOException {
        if (listing == null) {
            if (parent == null) {
                openTop(toDelete);
            } else {
                StaleNames.confirm(location.mount(), namespace, location.path());
                listing = namespace.list(parent.listing(), location.path());
            }
        }
        List<Namespace.Entry> entries = new ArrayList<>();
        for (Namespace.Entry entry; entries.size() < BATCH && (entry = listing().next()) != null; ) {
            entries.add(entry);
        }
        return entries;
    }

    private void openTop(boolean toDelete) throws IOException {
        Path path = location.path();
        boolean lookedUp = locator.hasLookedUp(location);
        if (!lookedUp) {
            StaleNames.confirm(location.mount(), namespace, path);
        }
        listing = StaleNames.retrying(location.mount(), namespace, path, () -> namespace.list(path));
        if (lookedUp) {
            locator.directories().note(location);
        }
        // The top directory is opened by its path, which follows a link. A delete must not go on if the directory has
        // been replaced by a link meanwhile.
        if (toDelete && !listing().isAt(path)) {
            throw new HintIOException(Errno.ENOTDIR);
        }
    }

    /** Whether its path leads elsewhere now, or nowhere. Blocks. */
    boolean hasMoved() {
        try {
            return !listing().isAt(location.path().resolve("."));
        } catch (IOException | HintIOException failure) {
            return Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP, Errno.ESTALE);
        }
    }

    /** Blocks. */
    void close() throws IOException {
        Namespace.Listing open = listing;
        listing = null;
        if (open != null) {
            open.close();
        }
    }

    /** Closes and deletes it. Returns false if it has entries still, and is to be read again. Blocks. */
    boolean delete() throws IOException {
        close();
        try {
            if (parent == null) {
                namespace.deleteDirectory(location.path());
            } else {
                namespace.deleteDirectory(parent.listing(), location.path());
            }
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.ENOTEMPTY) && ++passes < MAX_PASSES) {
                return false;
            }
            if (Failures.is(failure, Errno.ENOTDIR) && parent != null) {
                namespace.deleteFile(parent.listing(), location.path());
            } else if (!Failures.is(failure, Errno.ENOENT)) {
                throw failure;
            }
        }
        return true;
    }
}
