package io.hintio.cli.copy;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Refuses two trees of which one contains the other. It compares the directories' identities and not their paths, so
 * links and {@code ..} cannot hide the nesting. A snapshot is no part of the directory that it is reached through.
 */
final class Nesting {
    /** The usual names of a directory of snapshots that shows in listings, as those of NetApp, GPFS and ZFS may. */
    private static final Set<String> SNAPSHOTS = Set.of(".snap", ".snapshot", ".snapshots", ".zfs");

    private Nesting() {}

    static Mono<Void> refuse(Name source, FileInfo top, Name target) {
        Mono<Void> targetInside = target.fromRoot()
                .flatMap(Nesting::nearestExisting)
                .flatMapMany(Nesting::upwards)
                .hasElement(top.identity())
                .flatMap(inside -> refuseIf(inside, "cannot copy " + source + " into itself, " + target));
        Mono<Void> sourceInside = target.stat()
                .onErrorComplete(Errors.MISSING)
                .flatMap(existing -> holds(target, existing, source))
                .flatMap(inside -> refuseIf(inside, "cannot copy " + source + " onto " + target + ", which holds it"));
        return targetInside.then(sourceInside);
    }

    /** Whether the source is below one of the target's own entries. CephFS lists no directory of snapshots. */
    private static Mono<Boolean> holds(Name target, FileInfo itself, Name source) {
        return upwards(source)
                .collectList()
                .filter(above -> above.contains(itself.identity()))
                .flatMap(above -> target.names()
                        .map(Path::getFileName)
                        .filter(name -> !SNAPSHOTS.contains(name.toString()))
                        .flatMap(name ->
                                target.at(target.path().resolve(name)).lstat().onErrorComplete())
                        .any(entry -> above.contains(entry.identity())))
                .defaultIfEmpty(false);
    }

    private static Mono<Void> refuseIf(boolean nested, String reason) {
        return nested ? Mono.error(new HintIOException(ErrorClass.ARG, reason)) : Mono.empty();
    }

    private static Mono<Name> nearestExisting(Name name) {
        return name.stat().thenReturn(name).onErrorResume(Errors.MISSING, missing -> {
            Path path = name.path();
            // Where ".." leads cannot be known while the directory before it is missing.
            if (path.endsWith("..")) {
                return Mono.error(missing);
            }
            Path parent = path.getParent();
            return parent == null ? Mono.empty() : nearestExisting(name.at(parent));
        });
    }

    /** The directory and those above it, as far as this user may look. */
    private static Flux<FileInfo.Identity> upwards(Name directory) {
        return Flux.defer(() -> {
            Set<FileInfo.Identity> seen = new HashSet<>();
            return Flux.<Name, Name>generate(() -> directory, (name, sink) -> {
                        sink.next(name);
                        return name.resolve("..");
                    })
                    .concatMap(Name::stat)
                    .map(FileInfo::identity)
                    .takeWhile(seen::add)
                    .onErrorComplete();
        });
    }
}
