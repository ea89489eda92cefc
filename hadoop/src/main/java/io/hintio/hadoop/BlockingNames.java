package io.hintio.hadoop;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Makes hintio's calls about names, such as stat and rename, for Hadoop's threads. Each call runs on the calling
 * thread, and finishes even if that thread is interrupted.
 */
final class BlockingNames {
    private static final int MAX_LINKS = 40;

    private final Supplier<HintIO> io;

    BlockingNames(Supplier<HintIO> io) {
        this.io = io;
    }

    HintIO io() throws IOException {
        try {
            return io.get();
        } catch (HintIOException misconfigured) {
            throw new IOException("hintio cannot start: " + misconfigured.getMessage(), misconfigured);
        }
    }

    /** Makes a call that gives a value. Throws the exception that Hadoop's callers expect. */
    <T> T get(Function<HintIO, Mono<T>> call) throws IOException {
        HintIO started = io();
        return Failures.checked(() -> requireNonNull(started.await(call.apply(started))));
    }

    /** As {@link #get}, for a call that gives no value. */
    void run(Function<HintIO, Mono<Void>> call) throws IOException {
        get(started -> call.apply(started).thenReturn(true));
    }

    /** Makes a call, and returns its failure instead of throwing it. Returns null if the call worked. */
    @Nullable
    HintIOException attempt(Function<HintIO, Mono<Void>> call) throws IOException {
        HintIO started = io();
        try {
            started.await(call.apply(started));
            return null;
        } catch (HintIOException failure) {
            return failure;
        }
    }

    /** Examines a file, following links. Returns null if the file or a link's target is missing. */
    @Nullable
    FileInfo find(Path path) throws IOException {
        return orNull(started -> started.stat(path));
    }

    /** Examines a name without following a link. Returns null if there is no such name. */
    @Nullable
    FileInfo findName(Path path) throws IOException {
        return orNull(started -> started.lstat(path));
    }

    private @Nullable FileInfo orNull(Function<HintIO, Mono<FileInfo>> stat) throws IOException {
        HintIO started = io();
        return Failures.checked(() -> started.await(stat.apply(started).onErrorComplete(Failures::meansMissing)));
    }

    boolean isDirectory(Path path) throws IOException {
        FileInfo found = find(path);
        return found != null && found.kind() == FileInfo.Kind.DIRECTORY;
    }

    /** Lists a directory. An entry that is a link is described as a link, and not as its target. */
    List<FileInfo> entries(Path directory) throws IOException {
        return get(started -> started.list(directory).collectList());
    }

    /** Follows the last component of the path through any links, and returns the final name, which need not exist. */
    Path behindLinks(Path path) throws IOException {
        Path at = path;
        for (int links = 0; links < MAX_LINKS; links++) {
            FileInfo found = findName(at);
            if (found == null || found.kind() != FileInfo.Kind.LINK) {
                return at;
            }
            Path link = at;
            Path target = get(started -> started.readLink(link));
            at = link.resolveSibling(target);
        }
        throw new FileNotFoundException(path + " (" + Errno.ELOOP.text() + ")");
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
