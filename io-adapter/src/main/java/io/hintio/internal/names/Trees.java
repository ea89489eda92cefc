package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Lists, walks and deletes directories. Each {@code Flux} signals its values and its completion on the caller's loop, unless the caller waits for it. */
public final class Trees {
    private final NameOperations names;
    private final Locator locator;
    private final int maxCalls;

    // Guarded by this.
    private final Map<TreeWalk<?>, CompletableFuture<Void>> unfinished = new HashMap<>();
    private boolean closed;

    /** {@code maxCalls} is the most calls that one walk has in flight. */
    public Trees(NameOperations names, Locator locator, int maxCalls) {
        this.names = names;
        this.locator = locator;
        this.maxCalls = maxCalls;
    }

    public Flux<Path> names(NameRequest request) {
        return read(request, Visitor.PATHS, new TreeWalk.Options("list", maxCalls, null));
    }

    public Flux<FileInfo> list(NameRequest request) {
        return names.placeBehindLinks(request).flatMapMany(top -> {
            Flux<FileInfo> walked =
                    run(top, Visitor.attributes(false), new TreeWalk.Options("list", maxCalls, null), request.loop());
            return request.cancellation().caller() == null
                    ? walked
                    : LoneListing.of(locator, top, request.cancellation(), maxCalls)
                            .doOnNext(entries -> noteDirectories(top, entries))
                            .map(Flux::fromIterable)
                            .defaultIfEmpty(walked)
                            .flatMapMany(entries -> entries);
        });
    }

    private void noteDirectories(Place top, List<FileInfo> entries) {
        for (FileInfo entry : entries) {
            if (entry.kind() == FileInfo.Kind.DIRECTORY) {
                locator.noteDirectory(locator.entryOf(top.location(), entry.path()));
            }
        }
    }

    /** With {@code skipped}, a failure below the top goes there and the rest of the tree is still walked. */
    public Flux<FileInfo> walk(NameRequest request, @Nullable Consumer<? super HintIOException> skipped) {
        return read(request, Visitor.attributes(true), new TreeWalk.Options("walk", maxCalls, skipped));
    }

    private <T> Flux<T> read(NameRequest request, Visitor<T> visitor, TreeWalk.Options options) {
        return names.placeBehindLinks(request).flatMapMany(top -> run(top, visitor, options, request.loop()));
    }

    /** Deletes a file, a link, or a directory with all that is below it. */
    public Flux<Void> delete(NameRequest request) {
        return names.place(request).flatMapMany(top -> {
            requireOwnName(request.name(), top.location().path());
            return top.change(NameCall.DELETE, request.cancellation(), (namespace, path) -> {
                        if (request.name().demandsDirectory()
                                && namespace.statTarget(path).kind() != FileInfo.Kind.DIRECTORY) {
                            throw new HintIOException(Errno.ENOTDIR);
                        }
                        namespace.deleteFile(path);
                    })
                    .flux()
                    .onErrorResume(
                            failure -> Failures.is(failure, Errno.EISDIR),
                            directory -> deleteDirectory(request, top.location()))
                    .doOnTerminate(() -> names.noteChange(top.location()))
                    .doOnCancel(() -> names.noteChange(top.location()));
        });
    }

    /**
     * Deletes a directory and all below it. The delete must stop at mount points, which are recognised by their real
     * paths. So the cached links on the way are dropped first, in case one is out of date.
     */
    private Flux<Void> deleteDirectory(NameRequest request, Location remembered) {
        locator.forgetWayTo(remembered);
        return names.place(request)
                .flatMapMany(top -> locator.isMountPoint(top.location())
                        ? Flux.error(TreeWalk.mountPointFailure())
                        : run(top, Visitor.DELETE, new TreeWalk.Options("delete", maxCalls, null), request.loop()));
    }

    /**
     * Refuses the root, an empty name, "." and "..". Such a directory could be emptied but never removed, and is seldom
     * what the caller meant.
     */
    private static void requireOwnName(FileName name, Path path) {
        if (name.text().isEmpty() || path.getFileName() == null || path.endsWith(".") || path.endsWith("..")) {
            throw new HintIOException(
                    ErrorClass.ARG, "the root, an empty name, . and .. are not deleted; give the directory's own name");
        }
    }

    private <T> Flux<T> run(Place top, Visitor<T> visitor, TreeWalk.Options options, Loop loop) {
        return Flux.create(sink -> {
            TreeWalk<T> walk = new TreeWalk<>(locator, top, visitor, options, loop, sink);
            CompletableFuture<Void> ended = new CompletableFuture<>();
            synchronized (this) {
                if (closed) {
                    throw Failures.instanceClosed();
                }
                unfinished.put(walk, ended);
            }
            walk.start().thenRun(() -> {
                synchronized (this) {
                    unfinished.remove(walk);
                }
                ended.complete(null);
            });
        });
    }

    /** Ends every walk with {@code CLOSED}, and completes when their directories are closed. */
    public Mono<Void> close() {
        return Mono.defer(() -> {
            Map<TreeWalk<?>, CompletableFuture<Void>> all;
            synchronized (this) {
                closed = true;
                all = Map.copyOf(unfinished);
            }
            all.keySet().forEach(walk -> walk.stop(Failures.instanceClosed()));
            return Mono.fromFuture(CompletableFuture.allOf(all.values().toArray(CompletableFuture<?>[]::new)), true);
        });
    }
}
