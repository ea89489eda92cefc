package io.hintio.cli.copy;

import io.hintio.HintIO;
import io.hintio.cli.copy.Observer.Outcome;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.FileInfo.Kind;
import io.hintio.core.Info;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Makes one directory a copy of another. The kernel serves the creates and renames of one directory one after another,
 * so this class works on a few files in each of many directories at once.
 */
public final class TreeCopy {
    private static final int DIRECTORIES_AT_ONCE = 24;
    private static final int FILES_PER_DIRECTORY = 6;

    /** Each large file fills buffers for read-ahead and write-behind, and a few are enough to fill a network. */
    private static final int LARGE_FILES_AT_ONCE = 6;

    private static final long LARGE_BYTES = 512 << 10;

    /** A new directory stays private until it is full, so that nobody else can put anything in the way. */
    private static final int OWNER_ONLY = 0700;

    private final Slots directories = new Slots(DIRECTORIES_AT_ONCE);
    private final Slots largeFiles = new Slots(LARGE_FILES_AT_ONCE);
    private final Info hints;
    private final Observer observer;
    private final TimeStep times;
    private final FileInfo.Identity sourceTop;
    private final FileInfo targetTop;

    /** A directory of the source and its copy, which exists. {@code isNew} says that this run has made the copy. */
    private record Directory(Name source, Name target, boolean isNew, Set<Integer> keptAtCreation) {
        Directory(Name source, Name target, boolean isNew) {
            this(source, target, isNew, ConcurrentHashMap.newKeySet());
        }
    }

    private TreeCopy(Info hints, Observer observer, TimeStep times, FileInfo sourceTop, FileInfo targetTop) {
        this.hints = hints;
        this.observer = observer;
        this.times = times;
        this.sourceTop = sourceTop.identity();
        this.targetTop = targetTop;
    }

    /** Fails if the copy cannot begin. Any later failure goes to the observer, and the rest of the tree is copied. */
    public static Mono<Void> run(HintIO io, String source, String target, Info hints, Observer observer) {
        return Name.of(io, source)
                .flatMap(from -> Name.of(io, target)
                        .flatMap(to -> directoryAt(from)
                                .flatMap(top ->
                                        Nesting.refuse(from, top, to).then(copyTop(from, top, to, hints, observer)))));
    }

    private static Mono<FileInfo> directoryAt(Name name) {
        return name.stat()
                .flatMap(found -> found.kind() == Kind.DIRECTORY
                        ? Mono.just(found)
                        : Mono.error(name.failure(ErrorClass.BAD_FILE, "it is not a directory")));
    }

    private static Mono<Void> copyTop(Name source, FileInfo top, Name target, Info hints, Observer observer) {
        // The target may be a link to a directory. With "/." appended, the times are set on the directory and not on
        // the link.
        Name itself = target.resolve(".");
        return optional(directoryAt(target))
                .flatMap(old -> prepare(target, old, observer)
                        .then(source.refuseLinksBelow())
                        .then(target.refuseLinksBelow())
                        .then(old.map(found -> TimeStep.measure(itself, found)).orElse(Mono.just(TimeStep.EXACT)))
                        .flatMap(times -> target.stat().map(made -> new TreeCopy(hints, observer, times, top, made)))
                        .flatMap(copy -> copy.fill(new Directory(source, target, old.isEmpty()))
                                .then(copy.reporting(source, finish(itself, top, old)))));
    }

    /** Makes the directory, or lets this user write to the one that is there. */
    private static Mono<Void> prepare(Name target, Optional<FileInfo> directory, Observer observer) {
        if (directory.isEmpty()) {
            return target.createDirectories(OWNER_ONLY).doOnSuccess(made -> observer.count(Outcome.CREATED_DIRECTORY));
        }
        // A failure is ignored: another user's directory cannot be changed, but may be writable anyway.
        return isOpenToOwner(directory.get())
                ? Mono.empty()
                : target.setPermissions(directory.get().permissions() | OWNER_ONLY)
                        .onErrorComplete();
    }

    private static boolean isOpenToOwner(FileInfo directory) {
        return (directory.permissions() & OWNER_ONLY) == OWNER_ONLY;
    }

    /**
     * Gives a directory its times and permissions. This comes last, since each new entry changes the time and the
     * permissions may forbid new entries.
     */
    private static Mono<Void> finish(Name target, FileInfo source, Optional<FileInfo> old) {
        boolean samePermissions = old.filter(TreeCopy::isOpenToOwner)
                .filter(found -> found.permissions() == source.permissions())
                .isPresent();
        return Flux.concatDelayError(
                        target.setTimes(source.modified(), source.accessed()),
                        samePermissions ? Mono.empty() : target.setPermissions(source.permissions()))
                .then();
    }

    /**
     * Copies the files, then the subdirectories and then the links. The links come last because a target that ignores
     * case may take two names for the same one, and a file could then be written through a link. This directory holds
     * no slot while its subdirectories wait for theirs, which could deadlock.
     */
    private Mono<Void> fill(Directory directory) {
        List<FileInfo> subdirectories = new ArrayList<>();
        List<FileInfo> links = new ArrayList<>();
        Flux<FileInfo> files = directory
                .source
                .list()
                .onErrorResume(failure -> report(directory.source, failure).then(Mono.empty()))
                .handle((entry, sink) -> {
                    switch (entry.kind()) {
                        case DIRECTORY -> subdirectories.add(entry);
                        case LINK -> links.add(entry);
                        default -> sink.next(entry);
                    }
                });
        return directories
                .run(copyAll(directory, files, FILES_PER_DIRECTORY))
                .then(copyAll(directory, Flux.fromIterable(subdirectories), 2 * DIRECTORIES_AT_ONCE))
                .then(Mono.defer(() -> links.isEmpty()
                        ? Mono.empty()
                        : directories.run(copyAll(directory, Flux.fromIterable(links), FILES_PER_DIRECTORY))));
    }

    private Mono<Void> copyAll(Directory parent, Flux<FileInfo> entries, int atOnce) {
        return entries.flatMap(
                        entry -> {
                            Name source = parent.source.entryLike(entry);
                            return reporting(source, copy(parent, source, entry, parent.target.entryLike(entry)));
                        },
                        atOnce)
                .then();
    }

    private Mono<Void> copy(Directory parent, Name source, FileInfo entry, Name target) {
        Mono<Optional<FileInfo>> existing = parent.isNew ? Mono.just(Optional.empty()) : optional(target.lstat());
        return switch (entry.kind()) {
            case FILE ->
                existing.flatMap(
                        old -> copyFile(parent, new FileCopy(source, entry, target, hints, observer::advance), old));
            case LINK -> existing.flatMap(old -> copyLink(source, entry, target, old));
            case DIRECTORY -> copyDirectory(source, entry, target, existing);
            case OTHER -> Mono.error(source.failure(ErrorClass.BAD_FILE, "a pipe, a socket or a device is not copied"));
        };
    }

    private Mono<Void> copyDirectory(Name source, FileInfo entry, Name target, Mono<Optional<FileInfo>> existing) {
        Function<Optional<FileInfo>, Mono<Optional<FileInfo>>> make = old -> {
            // A bind mount can nest one tree in the other in a way that the check of their top directories cannot see.
            if (isTargetTop(entry)
                    || old.filter(found -> found.identity().equals(sourceTop)).isPresent()) {
                return Mono.error(source.failure(ErrorClass.ARG, "the source and the target meet here"));
            }
            Optional<FileInfo> kept = old.filter(found -> found.kind() == Kind.DIRECTORY);
            return (kept.isPresent() ? Mono.<Void>empty() : remove(target, old))
                    .then(prepare(target, kept, observer))
                    .thenReturn(kept);
        };
        return directories
                .run(existing.flatMap(make))
                .flatMap(old -> fill(new Directory(source, target, old.isEmpty()))
                        .then(directories.run(finish(target, entry, old))));
    }

    /**
     * Whether a directory of the source is the target's top. Seen through another client of the same storage, such as
     * the cephfs driver beside a mount, it has another device number. So the same inode number and access time count
     * too.
     */
    private boolean isTargetTop(FileInfo directory) {
        return directory.identity().equals(targetTop.identity())
                || (directory.identity().inode() == targetTop.identity().inode()
                        && directory.accessed().equals(targetTop.accessed()));
    }

    private Mono<Void> copyFile(Directory parent, FileCopy copy, Optional<FileInfo> old) {
        FileInfo entry = copy.listed();
        FileInfo file = old.filter(found -> found.kind() == Kind.FILE).orElse(null);
        if (file != null && file.size() == entry.size() && times.same(file.modified(), entry.modified())) {
            return counting(Outcome.UP_TO_DATE, copy.matchPermissions(file));
        }
        observer.expect(entry.size());
        Mono<Void> work =
                file != null ? copy.replace(file) : remove(copy.target(), old).then(copy.create(parent.keptAtCreation));
        return counting(Outcome.COPIED_FILE, entry.size() > LARGE_BYTES ? largeFiles.run(work) : work);
    }

    private Mono<Void> copyLink(Name source, FileInfo entry, Name target, Optional<FileInfo> old) {
        Mono<Void> setTimes = target.setTimes(entry.modified(), entry.accessed());
        return source.readLink()
                .flatMap(content -> Mono.justOrEmpty(old)
                        .filter(found -> found.kind() == Kind.LINK)
                        .filterWhen(found -> target.readLink().map(content::equals))
                        .map(same -> counting(
                                Outcome.UP_TO_DATE,
                                times.same(same.modified(), entry.modified()) ? Mono.empty() : setTimes))
                        .defaultIfEmpty(counting(
                                Outcome.COPIED_LINK,
                                remove(target, old)
                                        .then(target.createSymbolicLink(content))
                                        .then(setTimes)))
                        .flatMap(work -> work));
    }

    /** Frees a name for an entry of another kind. A directory that holds anything stays, and this fails. */
    private static Mono<Void> remove(Name target, Optional<FileInfo> old) {
        return old.map(found -> found.kind() == Kind.DIRECTORY ? target.deleteDirectory() : target.delete())
                .orElse(Mono.empty());
    }

    private Mono<Void> counting(Outcome outcome, Mono<Void> work) {
        return work.doOnSuccess(done -> observer.count(outcome));
    }

    private Mono<Void> reporting(Name source, Mono<Void> work) {
        return work.onErrorResume(failure -> report(source, failure));
    }

    /** An entry that has left the source since it was listed is no failure. */
    private Mono<Void> report(Name source, Throwable failure) {
        Mono<Boolean> vanished = Errors.MISSING.test(failure)
                ? optional(source.lstat()).map(Optional::isEmpty).onErrorReturn(false)
                : Mono.just(false);
        return vanished.doOnNext(gone -> {
                    if (gone) {
                        observer.count(Outcome.VANISHED);
                    } else {
                        observer.failed(failure);
                    }
                })
                .then();
    }

    private static Mono<Optional<FileInfo>> optional(Mono<FileInfo> stat) {
        return stat.onErrorComplete(Errors.MISSING).singleOptional();
    }
}
