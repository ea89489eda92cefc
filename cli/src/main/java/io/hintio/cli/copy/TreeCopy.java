package io.hintio.cli.copy;

import io.hintio.HintIO;
import io.hintio.cli.copy.Observer.Outcome;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.FileInfo.Kind;
import io.hintio.core.Info;
import io.hintio.group.Group;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Makes one directory a copy of another. The kernel serves the creates and renames of one directory one after another,
 * so this class works on a few files in each of many directories at once. Every rank of a {@link Crew} goes through all
 * directories, and copies its share of their other entries.
 */
public final class TreeCopy {
    private static final int DIRECTORIES_AT_ONCE = 24;
    private static final int FILES_PER_DIRECTORY = 6;

    /** Each large file fills buffers for read-ahead and write-behind, and a few are enough to fill a network. */
    private static final int LARGE_FILES_AT_ONCE = 6;

    private static final long LARGE_BYTES = 512 << 10;

    private final Slots directories = new Slots(DIRECTORIES_AT_ONCE);
    private final Slots largeFiles = new Slots(LARGE_FILES_AT_ONCE);
    private final Info hints;
    private final Observer observer;
    private final Tops tops;
    private final Crew crew;
    private final HardLinks hardLinks;

    /** The directories that the leader finishes once all ranks have filled them, by their depth. */
    private final ConcurrentSkipListMap<Integer, Queue<Directory>> unfinished = new ConcurrentSkipListMap<>();

    /**
     * A directory of the source and its copy, which exists.
     *
     * @param inTree its path from the top
     * @param isNew whether this rank has made the copy
     * @param rightAtCreation see {@link FileCopy#writeUnseen}
     */
    private record Directory(
            Name source,
            FileInfo listed,
            Name target,
            Path inTree,
            boolean isNew,
            Map<List<Object>, Boolean> rightAtCreation) {
        Directory(Name source, FileInfo listed, Name target, Path inTree, boolean isNew) {
            this(source, listed, target, inTree, isNew, new ConcurrentHashMap<>());
        }
    }

    private TreeCopy(Tops tops, Info hints, Observer observer) {
        this.hints = hints;
        this.observer = observer;
        this.tops = tops;
        this.crew = tops.crew();
        this.hardLinks = new HardLinks(observer);
    }

    /**
     * Fails if the copy cannot begin. Any later failure goes to the observer, and the rest of the tree is copied.
     * Collective.
     *
     * @return the ranks that have shared the work
     */
    public static Mono<Crew> run(HintIO io, Group job, String source, String target, Info hints, Observer observer) {
        return Name.of(io, source)
                .flatMap(from -> Name.of(io, target).flatMap(to -> copyTree(job, from, to, hints, observer)));
    }

    private static Mono<Crew> copyTree(Group job, Name source, Name target, Info hints, Observer observer) {
        return Tops.prepare(job, source, target, observer)
                .map(tops -> new TreeCopy(tops, hints, observer))
                .flatMap(copy -> copy.copyTop(source, target)
                        .then(job.size() == 1 ? Mono.empty() : copy.fillGaps(source, target))
                        .thenReturn(copy.crew));
    }

    /** Where the ranks' listings differed, each may have left an entry to another. So the leader then copies alone. */
    private Mono<Void> fillGaps(Name source, Name target) {
        Mono<Void> alone = Mono.defer(() -> copyTree(Group.solo(), source, target, hints, observer))
                .doOnError(observer::failed)
                .onErrorComplete()
                .then();
        return crew.sharedAlike().flatMap(alike -> {
            if (!alike) {
                observer.beginAgain(crew.isLeader());
            }
            return crew.alongside(!alike && crew.isLeader() ? alone : Mono.empty());
        });
    }

    private Mono<Void> copyTop(Name source, Name target) {
        Path here = Path.of("");
        Directory itself = new Directory(source.itself(), tops.source(), target.itself(), here, tops.isNew());
        Mono<Void> deepestFirst = Flux.defer(
                        () -> Flux.fromIterable(unfinished.descendingMap().values()))
                .concatMap(level -> Flux.fromIterable(level).flatMap(this::finish, DIRECTORIES_AT_ONCE))
                .then(finish(itself));
        return crew.alongside(
                        target.withCleanup(fill(new Directory(source, tops.source(), target, here, tops.isNew()))))
                .then(crew.alongside(crew.isLeader() ? deepestFirst : Mono.empty()));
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
                .filter(entry -> crew.takes(entry, inTree(directory, entry)))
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

    private static Path inTree(Directory parent, FileInfo entry) {
        return parent.inTree.resolve(entry.path().getFileName());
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
        Mono<Optional<FileInfo>> existing = parent.isNew ? Mono.just(Optional.empty()) : target.find();
        return switch (entry.kind()) {
            case FILE -> {
                FileCopy copy = new FileCopy(source, entry, target, hints, observer::advance);
                Mono<Optional<FileAttributes>> present =
                        parent.isNew ? Mono.just(Optional.empty()) : target.findAttributes();
                yield hardLinks.linkOr(present.flatMap(old -> copyFile(parent, copy, old)), source, entry, target);
            }
            case LINK ->
                hardLinks.linkOr(existing.flatMap(old -> copyLink(source, entry, target, old)), source, entry, target);
            case DIRECTORY ->
                directories
                        .run(existing.flatMap(old -> prepare(source, entry, target, old)))
                        .map(isNew -> new Directory(source, entry, target, inTree(parent, entry), isNew))
                        .flatMap(directory -> fill(directory).then(Mono.defer(() -> afterFilling(directory))));
            case OTHER -> Mono.error(source.failure(ErrorClass.BAD_FILE, "a pipe, a socket or a device is not copied"));
        };
    }

    /** Makes the directory, or reopens the one that is there. Gives whether it is new. */
    private Mono<Boolean> prepare(Name source, FileInfo entry, Name target, Optional<FileInfo> old) {
        if (tops.meetAt(entry, old)) {
            return Mono.error(source.failure(ErrorClass.ARG, "the source and the target meet here"));
        }
        if (old.isPresent() && old.get().kind() == Kind.DIRECTORY) {
            return Directories.reopen(source, target, old.get()).thenReturn(false);
        }
        // Another rank may be doing the same, so a failure counts only if no directory is there in the end.
        return counting(
                        Outcome.CREATED_DIRECTORY,
                        remove(target, old)
                                .onErrorComplete(Errors.MISSING)
                                .then(target.createDirectory(Directories.OWNER_ONLY)))
                .thenReturn(true)
                .onErrorResume(failure -> target.lstat()
                        .onErrorComplete()
                        .filter(found -> found.kind() == Kind.DIRECTORY)
                        .map(found -> false)
                        .switchIfEmpty(Mono.error(failure)));
    }

    private Mono<Void> afterFilling(Directory directory) {
        if (crew.isAlone()) {
            return directories.run(finish(directory));
        }
        if (crew.isLeader()) {
            unfinished
                    .computeIfAbsent(directory.inTree.getNameCount(), depth -> new ConcurrentLinkedQueue<>())
                    .add(directory);
        }
        return Mono.empty();
    }

    private Mono<Void> finish(Directory directory) {
        return reporting(
                directory.source,
                noting(directory.source, Directories.finish(directory.source, directory.listed, directory.target)));
    }

    private Mono<Void> copyFile(Directory parent, FileCopy copy, Optional<FileAttributes> present) {
        Optional<FileInfo> old = present.map(FileAttributes::info);
        FileInfo entry = copy.listed();
        FileInfo file = old.filter(found -> found.kind() == Kind.FILE).orElse(null);
        Mono<List<String>> write = Mono.defer(() -> {
            observer.expect(entry.size());
            Mono<List<String>> work = (file != null ? Mono.<Void>empty() : remove(copy.target(), old))
                    .then(parent.isNew ? copy.writeUnseen(parent.rightAtCreation) : copy.write())
                    .doOnNext(lost -> observer.copiedFile(entry.size()));
            return entry.size() > LARGE_BYTES ? largeFiles.run(work) : work;
        });
        return noting(
                copy.source(),
                file != null && file.size() == entry.size() && tops.times().same(file.modified(), entry.modified())
                        ? copy.correct(present.orElseThrow())
                                .doOnNext(lost -> observer.count(Outcome.UP_TO_DATE))
                                .switchIfEmpty(write)
                        : write);
    }

    private Mono<Void> copyLink(Name source, FileInfo entry, Name target, Optional<FileInfo> old) {
        Mono<List<String>> access = source.attributes().flatMap(target::setAccess);
        Mono<List<String>> accessAndTimes = access.flatMap(lost -> Times.keep(entry, target, lost));
        return source.readLink()
                .flatMap(content -> Mono.justOrEmpty(old)
                        .filter(found -> found.kind() == Kind.LINK)
                        .filterWhen(found -> target.readLink().map(content::equals))
                        .map(same -> counting(
                                Outcome.UP_TO_DATE,
                                noting(
                                        source,
                                        tops.times().same(same.modified(), entry.modified())
                                                ? access
                                                : accessAndTimes)))
                        .defaultIfEmpty(counting(
                                Outcome.COPIED_LINK,
                                remove(target, old)
                                        .then(target.createSymbolicLink(content))
                                        .then(noting(source, accessAndTimes))))
                        .flatMap(work -> work));
    }

    private static Mono<Void> remove(Name target, Optional<FileInfo> old) {
        return old.map(target::remove).orElse(Mono.empty());
    }

    private Mono<Void> counting(Outcome outcome, Mono<Void> work) {
        return work.doOnSuccess(done -> observer.count(outcome));
    }

    private Mono<Void> noting(Name source, Mono<List<String>> losses) {
        return losses.filter(lost -> !lost.isEmpty())
                .doOnNext(lost -> observer.lost(source.toString(), lost))
                .then();
    }

    private Mono<Void> reporting(Name source, Mono<Void> work) {
        return work.onErrorResume(failure -> report(source, failure));
    }

    /** An entry that has left the source since it was listed is no failure. */
    private Mono<Void> report(Name source, Throwable failure) {
        Mono<Boolean> vanished = Errors.MISSING.test(failure)
                ? source.find().map(Optional::isEmpty).onErrorReturn(false)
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
}
