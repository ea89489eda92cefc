package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Removes the temporary files that dead processes have left in a directory's tree, or beside a file. */
public record Leftovers(NameOperations names, Trees trees, NameRequest target) {
    private static final Logger LOG = Logs.of(Leftovers.class);

    /** Writing one file must not take as long as listing a huge directory. */
    private static final int MOST_NAMES_BESIDE_A_FILE = 50_000;

    /** Clears up after the dead, and marks this process as alive. Only for a regular file, a free name or a directory. */
    public Mono<Void> begin(Presence presence) {
        return names.stat(target)
                .map(FileInfo::kind)
                .onErrorReturn(failure -> Failures.is(failure, Errno.ENOENT), FileInfo.Kind.FILE)
                .filter(kind -> kind != FileInfo.Kind.OTHER)
                .flatMap(kind -> names.placeBehindLinks(target)
                        .flatMap(place -> begin(presence, place, kind == FileInfo.Kind.DIRECTORY)))
                .doOnError(failure ->
                        LOG.debug("Nothing is cleaned up for {}", target.name().text(), failure));
    }

    private Mono<Void> begin(Presence presence, Place place, boolean isTree) {
        // A tree is reached by the name that the caller gave, so that refuseLinksBelow covers these calls too.
        Path directory = isTree ? place.location().path() : place.location().directory();
        Mono<Void> sweep = trees.names(about(place, directory))
                .take(isTree ? Long.MAX_VALUE : MOST_NAMES_BESIDE_A_FILE)
                .flatMapIterable(path -> Presence.Marker.at(path).stream().toList())
                .filter(marker -> isTree || !marker.coversTree())
                .collectList()
                .flatMapIterable(markers -> markers)
                .concatMap(marker -> sweep(place, directory, marker)
                        .doOnError(failure -> LOG.debug("{} stays", marker.path(), failure))
                        .onErrorComplete())
                .then();
        return Flux.concatDelayError(sweep, Mono.defer(() -> presence.begin(place, directory, isTree)))
                .then();
    }

    /** The marker is removed last, so that a sweep which fails or is killed is made again. */
    private Mono<Void> sweep(Place place, Path directory, Presence.Marker marker) {
        Mount mount = place.location().mount();
        Flux<Path> candidates = Flux.defer(() -> marker.coversTree()
                ? trees.walk(about(place, directory), skipped -> {}).map(FileInfo::path)
                : trees.names(about(place, directory)));
        Mono<Void> removal = candidates
                .filter(path -> TemporaryNames.isWrittenBy(marker.writer(), path))
                .collectList()
                .flatMapIterable(paths -> paths)
                .concatMap(path ->
                        names.delete(about(place, path)).onErrorComplete(failure -> Failures.is(failure, Errno.ENOENT)))
                .then();
        return mount.call(NameCall.LOCK, marker.path(), target.cancellation(), () -> marker.claim(place))
                .flatMap(Mono::justOrEmpty)
                .flatMap(
                        held -> Cleanup.onError(removal, mount.finish(NameCall.LOCK, marker.path(), held.lock()::close))
                                .then(mount.finish(NameCall.DELETE, marker.path(), held::remove)));
    }

    private NameRequest about(Place place, Path path) {
        return target.about(
                target.name().resolvedTo(path, place.location().fileSystem().name()));
    }
}
