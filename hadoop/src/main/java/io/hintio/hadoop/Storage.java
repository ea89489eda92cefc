package io.hintio.hadoop;

import io.hintio.BlockingNames;
import io.hintio.HintIO;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reaches a {@link HintIO} that starts at its first use, and finds out what a name leads to. */
final class Storage {
    private final Supplier<HintIO> io;

    Storage(Supplier<HintIO> io) {
        this.io = io;
    }

    HintIO io() throws IOException {
        try {
            return io.get();
        } catch (HintIOException misconfigured) {
            throw new IOException("hintio cannot start: " + misconfigured.getMessage(), misconfigured);
        }
    }

    BlockingNames names() throws IOException {
        return io().blocking();
    }

    /** Examines a file, following links. Returns null if the file or a link's target is missing. */
    @Nullable
    FileInfo find(Path path) throws IOException {
        return find(path, true);
    }

    /** Examines a name without following a link. Returns null if there is no such name. */
    @Nullable
    FileInfo findName(Path path) throws IOException {
        return find(path, false);
    }

    private @Nullable FileInfo find(Path path, boolean followLink) throws IOException {
        try {
            return followLink ? names().stat(path) : names().lstat(path);
        } catch (HintIOException failure) {
            if (Failures.meansMissing(failure)) {
                return null;
            }
            throw Failures.of(failure);
        }
    }

    /** Whether the name is on a local disk. If that cannot be told, the call that follows reports why. */
    boolean isLocal(Path path) throws IOException {
        try {
            return names().isOnLocalDisk(path);
        } catch (HintIOException unreachable) {
            return false;
        }
    }

    boolean isDirectory(Path path) throws IOException {
        FileInfo found = find(path);
        return found != null && found.kind() == FileInfo.Kind.DIRECTORY;
    }

    /** Follows the last component of the path through any links, and returns the final name, which need not exist. */
    Path behindLinks(Path path) throws IOException {
        try {
            return names().behindLinks(path);
        } catch (HintIOException failure) {
            throw Failures.ofOpen(failure);
        }
    }

    /** Whether the path is {@code file} or lies below it. It compares identities, so a link cannot hide the answer. */
    boolean leadsInto(Path path, FileInfo file) throws IOException {
        FileInfo here = nearestExisting(path);
        while (here != null && !here.identity().equals(file.identity())) {
            here = file.kind() == FileInfo.Kind.DIRECTORY ? above(here) : null;
        }
        return here != null;
    }

    private @Nullable FileInfo nearestExisting(@Nullable Path path) throws IOException {
        FileInfo found = path == null ? null : find(path);
        return found != null || path == null ? found : nearestExisting(path.getParent());
    }

    /**
     * Returns the directory that holds the entry, or null at the root. For a directory it looks at {@code ..}, because
     * the path may have reached the directory through a link, and the path's parent then holds only that link.
     */
    private @Nullable FileInfo above(FileInfo entry) throws IOException {
        FileInfo parent = entry.kind() == FileInfo.Kind.DIRECTORY
                ? find(entry.path().resolve(".."))
                : nearestExisting(entry.path().getParent());
        return parent == null || parent.identity().equals(entry.identity()) ? null : parent;
    }
}
