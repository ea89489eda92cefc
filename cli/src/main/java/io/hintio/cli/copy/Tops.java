package io.hintio.cli.copy;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.group.Group;
import java.time.Duration;
import java.util.Optional;
import reactor.core.publisher.Mono;

/**
 * The top directories of a tree copy, and what is learned from them before it begins.
 *
 * @param isNew whether the target was missing when this rank looked
 * @param times how finely the target keeps times
 */
record Tops(FileInfo source, FileInfo target, boolean isNew, TimeStep times, Crew crew) {
    /** Checks the two directories, and makes the target. Collective. */
    static Mono<Tops> prepare(Group job, Name source, Name target, Observer observer) {
        return directoryAt(source)
                .delayUntil(top -> Nesting.refuse(source, top, target))
                .flatMap(top -> directoryAt(target)
                        .onErrorComplete(Errors.MISSING)
                        .singleOptional()
                        .flatMap(old -> old.map(found -> Directories.reopen(source.itself(), target.itself(), found))
                                .orElseGet(() -> target.createDirectories(Directories.OWNER_ONLY))
                                .then(source.refuseLinksBelow())
                                .then(target.refuseLinksBelow())
                                .then(Crew.form(job, source, target))
                                .flatMap(crew -> examine(top, target, old, crew, observer))));
    }

    private static Mono<Tops> examine(FileInfo top, Name target, Optional<FileInfo> old, Crew crew, Observer observer) {
        Mono<TimeStep> measured = old.filter(found -> crew.isLeader())
                .map(found -> TimeStep.measure(target.itself(), found))
                .orElse(Mono.just(TimeStep.EXACT));
        return crew.gather(Boolean.toString(old.isEmpty()))
                .filter(missing -> crew.isLeader() && missing.contains("true"))
                .doOnNext(made -> observer.count(Observer.Outcome.CREATED_DIRECTORY))
                .then(measured)
                .flatMap(own -> crew.gather(own.step().toString()))
                .map(steps -> new TimeStep(Duration.parse(steps.get(0))))
                .flatMap(times -> target.stat().map(made -> new Tops(top, made, old.isEmpty(), times, crew)));
    }

    private static Mono<FileInfo> directoryAt(Name name) {
        return name.stat()
                .flatMap(found -> found.kind() == FileInfo.Kind.DIRECTORY
                        ? Mono.just(found)
                        : Mono.error(name.failure(ErrorClass.BAD_FILE, "it is not a directory")));
    }

    /**
     * Whether a directory of the source is the target's top, or its place in the target is the source's top. A bind
     * mount can nest one tree in the other in a way that {@link Nesting} cannot see. Seen through another client of the
     * same storage, such as the cephfs driver beside a mount, a directory has another device number. So the same inode
     * number and access time count too.
     */
    boolean meetAt(FileInfo directory, Optional<FileInfo> inTarget) {
        return directory.identity().equals(target.identity())
                || (directory.identity().inode() == target.identity().inode()
                        && directory.accessed().equals(target.accessed()))
                || inTarget.filter(found -> found.identity().equals(source.identity()))
                        .isPresent();
    }
}
