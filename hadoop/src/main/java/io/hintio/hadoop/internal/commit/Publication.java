package io.hintio.hadoop.internal.commit;

import static io.hintio.hadoop.internal.SumNames.checksumOf;
import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The changes that one commit makes to a table. Until {@link #deleteReplaced}, all of them can be undone. */
final class Publication {
    /** A file on its way into the table, or an empty directory if {@code from} is null. */
    record Move(@Nullable Path from, Path to) {}

    private final Store store;
    private final Path table;
    private final Path job;
    private final boolean namesAreUnique;
    private final Mover mover;
    private final AtomicInteger labels = new AtomicInteger();
    private final Queue<Swap> swaps = new ConcurrentLinkedQueue<>();
    private final Queue<Path> added = new ConcurrentLinkedQueue<>();
    private final Map<Path, Directory> directories = new ConcurrentHashMap<>();

    /** If the names are not unique to the job, each is looked at, and what has it is replaced. */
    Publication(Store store, Path table, Path job, boolean namesAreUnique) throws IOException {
        this.store = store;
        this.table = table;
        this.job = job;
        this.namesAreUnique = namesAreUnique;
        this.mover = new Mover(store, table);
    }

    /**
     * Makes the changes.
     *
     * @param moves in the order of their targets, so that each thread keeps to directories of its own
     * @param replaced the names whose present content goes, of which none is the table or lies above it
     */
    void make(List<Move> moves, Set<Path> replaced) throws IOException {
        Map<Path, Swap> outermost = new TreeMap<>();
        for (Path name : replaced) {
            if (above(name, replaced) == null) {
                outermost.put(name, newSwap(name));
            }
        }
        List<Move> hidden = new ArrayList<>();
        List<Move> visible = new ArrayList<>();
        for (Move move : moves) {
            Path around = above(move.to(), outermost.keySet());
            if (around == null) {
                visible.add(move);
            } else {
                Swap swap = requireNonNull(outermost.get(around));
                swap.hasFresh = true;
                hidden.add(new Move(move.from(), swap.fresh.resolve(around.relativize(move.to()))));
            }
        }
        SideBySide.each(hidden, this::fill);
        swapAll(outermost.values());
        if (namesAreUnique) {
            SideBySide.each(visible, this::add);
        } else {
            replaceAll(visible);
        }
    }

    private static @Nullable Path above(Path name, Set<Path> candidates) {
        Path at = candidates.isEmpty() ? null : name.getParent();
        while (at != null && !candidates.contains(at)) {
            at = at.getParent();
        }
        return at;
    }

    private Swap newSwap(Path target) {
        Swap swap = new Swap(store, target, job.getFileName() + "." + labels.getAndIncrement());
        swaps.add(swap);
        return swap;
    }

    private void fill(Move move) throws IOException {
        Path from = move.from();
        ensure(from == null ? move.to() : requireNonNull(move.to().getParent()));
        if (from != null) {
            mover.move(from, move.to());
        }
    }

    private void swapAll(Collection<Swap> all) throws IOException {
        List<Swap> exchanges = all.stream().filter(swap -> swap.hasFresh).toList();
        if (!exchanges.isEmpty()) {
            Journal.write(store, table, job, exchanges);
        }
        SideBySide.each(all.stream().filter(swap -> !swap.hasFresh).toList(), Swap::make);
        // The kernel would make a directory's renames in turn anyway, but all the first ones before any second one.
        // Then many partitions would be missing at once, and for long.
        Map<Path, List<Swap>> byParent = new TreeMap<>();
        exchanges.forEach(swap -> byParent.computeIfAbsent(swap.target.getParent(), any -> new ArrayList<>())
                .add(swap));
        SideBySide.each(List.copyOf(byParent.values()), siblings -> {
            for (Swap swap : siblings) {
                swap.make();
            }
        });
    }

    /** One thread replaces a file and its checksum, in such an order that new bytes never meet the old sums. */
    private void replaceAll(List<Move> moves) throws IOException {
        Map<Path, Move> byTarget = new TreeMap<>();
        moves.forEach(move -> byTarget.put(move.to(), move));
        Set<Path> checksums = new HashSet<>();
        moves.stream().filter(move -> move.from() != null).forEach(move -> checksums.add(checksumOf(move.to())));
        SideBySide.each(
                moves.stream().filter(move -> !checksums.contains(move.to())).toList(),
                move -> replace(move, byTarget));
    }

    private void replace(Move move, Map<Path, Move> byTarget) throws IOException {
        Path checksum = checksumOf(move.to());
        if (move.from() != null && !ensure(requireNonNull(move.to().getParent()))) {
            setAside(checksum);
            setAside(move.to());
        }
        add(move);
        Move sums = move.from() == null ? null : byTarget.get(checksum);
        if (sums != null) {
            add(sums);
        }
    }

    private void add(Move move) throws IOException {
        Path from = move.from();
        Path to = move.to();
        ensure(from == null ? to : requireNonNull(to.getParent()));
        if (from == null) {
            return;
        }
        try {
            mover.move(from, to);
        } catch (IOException | HintIOException failure) {
            // A call that failed may have been made. But a name that was taken is not this job's to delete.
            if (!(failure instanceof HintIOException typed && Failures.is(typed, Errno.EEXIST))) {
                added.add(to);
            }
            throw failure;
        }
        added.add(to);
    }

    private void setAside(Path name) throws IOException {
        if (!Tolerant.unless(() -> store.names().lstat(name), Errno.ENOENT, Errno.ENAMETOOLONG)) {
            return;
        }
        newSwap(name).make();
    }

    /** Notes a file that the caller is about to create, so that {@link #undo} deletes it. */
    void willAdd(Path file) {
        added.add(file);
    }

    /** Returns whether this commit made the directory. */
    private boolean ensure(Path directory) throws IOException {
        return !directory.equals(table)
                && directories.computeIfAbsent(directory, Directory::new).ensure();
    }

    /** Puts the table back. It does all that it can before it reports a failure. */
    void undo() throws IOException {
        Behind failures = new Behind();
        undoEach(
                added,
                file -> Tolerant.unless(() -> store.names().delete(file), Errno.ENOENT, Errno.ENOTDIR),
                failures);
        undoEach(swaps, Swap::undo, failures);
        directories.values().stream()
                .filter(Directory::isNew)
                .sorted(Comparator.comparing((Directory made) -> made.path).reversed())
                .forEach(made -> Tolerant.quietly(() -> store.names().deleteDirectory(made.path)));
        failures.check();
    }

    private static <T> void undoEach(Queue<T> changes, SideBySide.ForEach<T> undo, Behind failures) throws IOException {
        SideBySide.each(List.copyOf(changes), change -> Tolerant.quietly(() -> failures.here(() -> undo.make(change))));
    }

    void deleteReplaced() {
        Tolerant.tidy(() -> SideBySide.each(List.copyOf(swaps), Swap::deleteOld));
    }

    /** A directory that many threads need, and that the first of them makes. */
    private final class Directory {
        final Path path;
        private boolean exists;
        private boolean made;

        Directory(Path path) {
            this.path = path;
        }

        synchronized boolean ensure() throws IOException {
            if (!exists) {
                if (path.startsWith(table)) {
                    Publication.this.ensure(requireNonNull(path.getParent()));
                }
                made = store.makeDirectory(path);
                exists = true;
            }
            return made;
        }

        synchronized boolean isNew() {
            return made;
        }
    }
}
