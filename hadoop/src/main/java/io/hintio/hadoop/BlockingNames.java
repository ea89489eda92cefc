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

/** hintio's calls about names, for Hadoop's threads. Each is made on the calling thread, and outlasts an interrupt. */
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

    /** The same without a value. */
    void run(Function<HintIO, Mono<Void>> call) throws IOException {
        get(started -> call.apply(started).thenReturn(true));
    }

    /** Makes a call, and gives its failure for the caller to look into; null if it worked. */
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

    /** What the name leads to, or null if it leads nowhere. */
    @Nullable
    FileInfo find(Path path) throws IOException {
        return orNull(started -> started.stat(path));
    }

    /** What the name itself is, or null if there is no such name. */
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

    /** A directory's entries, with links as links. */
    List<FileInfo> entries(Path directory) throws IOException {
        return get(started -> started.list(directory).collectList());
    }

    /** The name that the links in the last component lead to, which need not exist. */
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

    /** Whether the path, or a directory that holds it, is this very file, under whatever name. */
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

    /** Two dots lead to the real parent, where the path's own parent may only hold a link. Null at the root. */
    private @Nullable FileInfo above(FileInfo entry) throws IOException {
        FileInfo parent = entry.kind() == FileInfo.Kind.DIRECTORY
                ? find(entry.path().resolve(".."))
                : nearestExisting(entry.path().getParent());
        return parent == null || parent.identity().equals(entry.identity()) ? null : parent;
    }
}
