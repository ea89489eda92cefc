package io.hintio.cli.copy;

import io.hintio.HintIO;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.group.Group;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes one directory a copy of another. The kernel serves the creates and renames of one directory one after another,
 * so this class works on a few files in each of many directories at once. Every rank of a {@link Crew} goes through all
 * directories, and copies its share of their other entries.
 */
public final class TreeCopy {
    private static final int DIRECTORIES_AT_ONCE = 24;
    private static final int FILES_PER_DIRECTORY = 6;

    private final Crew crew;
    private final Entries entries;
    private final Executor workers;
    private final CompletableFuture<Directory> filled = new CompletableFuture<>();

    /** The directories that the leader finishes once all ranks have filled them, by their depth. */
    private final ConcurrentSkipListMap<Integer, Queue<Directory>> unfinished = new ConcurrentSkipListMap<>();

    private TreeCopy(Crew crew, Entries entries, Executor workers) {
        this.crew = crew;
        this.entries = entries;
        this.workers = workers;
    }

    /**
     * Throws if the copy cannot begin, or is halted. Any other failure goes to the observer, and the rest of the tree is
     * copied. Collective.
     *
     * @param job null for a process on its own
     * @return the ranks that have shared the work
     */
    public static Crew run(
            HintIO io, @Nullable Group job, String source, String target, Info hints, Observer observer, Halt halt) {
        return copyTree(job, Name.of(io, source), Name.of(io, target), hints, observer, halt);
    }

    private static Crew copyTree(
            @Nullable Group job, Name source, Name target, Info hints, Observer observer, Halt halt) {
        Tops tops = Tops.prepare(job, halt, source, target, observer);
        Crew crew = tops.crew();
        try (DepthFirst workers = new DepthFirst(DIRECTORIES_AT_ONCE)) {
            TreeCopy copy = new TreeCopy(crew, new Entries(tops, hints, observer, halt), workers);
            Path here = Path.of("");
            crew.alongside(() -> target.withCleanup(
                    () -> copy.fillAll(new Directory(null, source, tops.source(), target, here, tops.isNew()))));
            crew.alongside(() -> copy.finishAll(
                    new Directory(null, source.itself(), tops.source(), target.itself(), here, tops.isNew())));
        }
        if (job != null) {
            // Where the ranks' listings differed, each may have left an entry to another. The leader then copies alone.
            boolean again = !crew.sharedAlike();
            if (again) {
                observer.beginAgain(crew.isLeader());
            }
            crew.alongside(() -> {
                if (again && crew.isLeader()) {
                    copyAlone(source, target, hints, observer, halt);
                }
            });
        }
        return crew;
    }

    private static void copyAlone(Name source, Name target, Info hints, Observer observer, Halt halt) {
        try {
            copyTree(null, source, target, hints, observer, halt);
        } catch (HintIOException failure) {
            halt.check();
            observer.failed(failure);
        }
    }

    private Directory fillAll(Directory top) {
        fill(top);
        return filled.join();
    }

    /**
     * Copies the files, then the subdirectories and then the links. The links come last because a target that ignores
     * case may take two names for the same one, and a file could then be written through a link. No thread waits for a
     * subdirectory: whichever ends the last one goes on with this directory.
     */
    private void fill(Directory directory) {
        Queue<FileInfo> subdirectories = new ConcurrentLinkedQueue<>();
        Consumer<FileAttributes> take = entry -> {
            switch (entry.info().kind()) {
                case DIRECTORY -> subdirectories.add(entry.info());
                case LINK -> directory.links.add(entry);
                default -> entries.copy(directory, entry);
            }
        };
        try (Lanes lanes = new Lanes(FILES_PER_DIRECTORY)) {
            entries.list(directory, entry -> lanes.run(() -> entries.examine(directory, entry, take)));
        }
        directory.unfilledParts.addAndGet(subdirectories.size());
        subdirectories.forEach(entry -> workers.execute(() -> enter(directory, entry)));
        endPart(directory);
    }

    private void enter(Directory parent, FileInfo entry) {
        try {
            Directory directory = entries.prepare(parent, entry);
            if (directory == null) {
                endPart(parent);
            } else {
                fill(directory);
            }
        } catch (RuntimeException | Error broken) {
            filled.completeExceptionally(broken);
        }
    }

    private void endPart(Directory innermost) {
        for (Directory at = innermost; at != null && at.unfilledParts.decrementAndGet() == 0; at = at.parent) {
            Directory directory = at;
            try (Lanes lanes = new Lanes(FILES_PER_DIRECTORY)) {
                directory.links.forEach(link -> lanes.run(() -> entries.copy(directory, link)));
            }
            directory.links.clear();
            if (directory.parent == null) {
                filled.complete(directory);
            } else if (crew.isAlone()) {
                entries.finish(directory);
            } else if (crew.isLeader()) {
                unfinished
                        .computeIfAbsent(directory.inTree.getNameCount(), depth -> new ConcurrentLinkedQueue<>())
                        .add(directory);
            }
        }
    }

    private void finishAll(Directory top) {
        for (Queue<Directory> level : unfinished.descendingMap().values()) {
            try (Lanes lanes = new Lanes(DIRECTORIES_AT_ONCE)) {
                level.forEach(directory -> lanes.run(() -> entries.finish(directory)));
            }
        }
        if (crew.isLeader()) {
            entries.finish(top);
        }
    }
}
