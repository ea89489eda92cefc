package io.hintio.hadoop.internal.commit;

import static io.hintio.hadoop.internal.SumNames.checksumOf;

import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import io.hintio.hadoop.internal.commit.Manifest.Entry;
import io.hintio.hadoop.internal.commit.Publication.Move;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job's output to one table. Until its commit, the job has only a hidden directory of its own there. The commit
 * moves nothing but the files that the given manifests name, so whatever else is in that directory never appears.
 */
public final class Job {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);

    /** Hadoop, Hive and Spark pass over a name that begins with an underscore and has no equals sign. */
    private static final String PREFIX = "_hintio-";

    private static final String MARKER = "_SUCCESS";

    /** What a commit does with the table's present files. */
    public enum Style {
        /** Adds files, whose names no other job uses. */
        APPEND,
        /** Adds files, each in the place of any that has its name. */
        REPLACE_FILES,
        /** Replaces each partition that gets a file. The names are unique to the job. */
        REPLACE_PARTITIONS
    }

    private final Table output;
    private final Store store;
    private final Path table;
    private final org.apache.hadoop.fs.Path path;
    private final Path directory;
    private boolean madeTable;

    /** Set if the directory is not this object's to delete: it is another job's, or a later job needs its journal. */
    private boolean keepsDirectory;

    /** Makes no call to the storage. The driver and each task make one of these, with the same identifier. */
    public Job(Table output, String id) throws IOException {
        this.output = output;
        this.store = output.store();
        this.table = store.local(output.path());
        this.path = new org.apache.hadoop.fs.Path(output.path(), PREFIX + id.replaceAll("[^-\\w]", "_"));
        this.directory = store.local(path);
    }

    org.apache.hadoop.fs.Path path() {
        return path;
    }

    /** Makes the job's directory, on the driver. It first mends what a killed overwrite has left. */
    public void setUp() throws IOException {
        if (!output.isServedByHintio()) {
            LOG.warn(
                    "The tasks that write {} will wait for each call, because its file system is {}. Set fs.file.impl to {}",
                    output.path(),
                    output.fileSystem().getClass().getName(),
                    Table.FILE_SYSTEM);
        }
        Failures.run(() -> {
            madeTable = store.makeDirectory(table);
            for (Path entry : madeTable ? List.<Path>of() : namesIn(table)) {
                String name = entry.getFileName().toString();
                if (name.startsWith(PREFIX) && !name.contains(".")) {
                    Journal.recover(store, table, entry);
                }
            }
            keepsDirectory =
                    !store.makeDirectory(directory) && !namesIn(directory).isEmpty();
            if (keepsDirectory) {
                throw new IOException(directory + " is in use: another job with the same ID is running, or was killed."
                        + " If none is running, delete that directory");
            }
        });
    }

    /** Begins an attempt, whose name no other running attempt of the job has. */
    public Attempt begin(String attempt) throws IOException {
        return Attempt.begin(store, new org.apache.hadoop.fs.Path(path, attempt));
    }

    /**
     * Publishes the files of the manifests, of which there is one for each task. If that fails, it puts the table back.
     *
     * @param emptied directories whose present content goes, which may be the table itself
     */
    public void commit(
            Collection<byte[]> manifests, Style style, List<org.apache.hadoop.fs.Path> emptied, Configuration conf)
            throws IOException {
        commit(manifests, style, emptied, conf, List.of());
    }

    /** The files of {@code spent} are in the job's directory, and are deleted with it. */
    void commit(
            Collection<byte[]> manifests,
            Style style,
            List<org.apache.hadoop.fs.Path> emptied,
            Configuration conf,
            List<Path> spent)
            throws IOException {
        Failures.run(() -> {
            Lanes.requireJob(store, directory);
            Set<Path> partitions = new HashSet<>();
            List<Move> asGiven = movesOf(manifests, partitions);
            Set<Path> replaced = new HashSet<>();
            for (org.apache.hadoop.fs.Path name : emptied) {
                replaced.add(store.local(name));
            }
            if (style == Style.REPLACE_PARTITIONS) {
                replaced.addAll(thatGetFiles(partitions, asGiven));
            }
            Spelling spelling = new Spelling(store, table, replaced);
            List<Move> moves = spelling.of(asGiven);
            Publication publication = new Publication(store, table, directory, style != Style.REPLACE_FILES);
            publish(publication, moves, withinTheTable(spelling.replaced(), moves), conf);
            madeTable = false;
            publication.deleteReplaced();
            removeDirectory(moves, spent, !replaced.isEmpty());
        });
    }

    private List<Move> movesOf(Collection<byte[]> manifests, Set<Path> partitions) throws IOException {
        Map<Path, Move> moves = new TreeMap<>();
        for (byte[] manifest : manifests) {
            for (Entry entry : Manifest.decode(manifest)) {
                Path to = entry.target().startsWith("/")
                        ? store.local(new org.apache.hadoop.fs.Path(null, null, entry.target()))
                        : table.resolve(entry.target());
                Path from = entry.kind() == Manifest.Kind.FILE ? directory.resolve(entry.staged()) : null;
                if (entry.kind() == Manifest.Kind.PARTITION) {
                    partitions.add(to);
                } else if (moves.put(to, new Move(from, to)) != null && from != null) {
                    LOG.warn("Several tasks wrote {}, and only one of their files is kept", to);
                }
            }
        }
        return List.copyOf(moves.values());
    }

    private static Set<Path> thatGetFiles(Set<Path> partitions, List<Move> moves) {
        Set<Path> filled = new HashSet<>();
        for (Move move : moves) {
            for (Path at = move.to().getParent(); at != null; at = at.getParent()) {
                if (partitions.contains(at)) {
                    filled.add(at);
                }
            }
        }
        return filled;
    }

    /** The table holds the job's directory, and so cannot move aside. Its entries are replaced instead. */
    private Set<Path> withinTheTable(Set<Path> replaced, List<Move> moves) throws IOException {
        Set<Path> within = new HashSet<>(replaced);
        if (within.remove(table)) {
            within.addAll(namesIn(table));
            within.remove(directory);
            for (Move move : moves) {
                if (move.to().startsWith(table) && move.to().getNameCount() > table.getNameCount() + 1) {
                    within.add(table.resolve(move.to().getName(table.getNameCount())));
                }
            }
        }
        return within;
    }

    private void publish(Publication publication, List<Move> moves, Set<Path> replaced, Configuration conf)
            throws IOException {
        try {
            publication.make(moves, replaced);
            if (conf.getBoolean("mapreduce.fileoutputcommitter.marksuccessfuljobs", true)) {
                mark(publication);
            }
        } catch (IOException | RuntimeException | Error failure) {
            try {
                publication.undo();
            } catch (IOException stuck) {
                keepsDirectory = true;
                IOException both = new IOException(
                        "the commit to " + table + " failed (" + failure.getMessage() + ") and could not be undone ("
                                + stuck.getMessage() + "). What it replaced is kept under names that begin with "
                                + directory.getFileName(),
                        failure);
                both.addSuppressed(stuck);
                throw both;
            }
            throw failure;
        }
    }

    private void mark(Publication publication) throws IOException {
        Path marker = table.resolve(MARKER);

        if (!store.has(marker)) {
            publication.willAdd(marker);
            publication.willAdd(checksumOf(marker));
        }
        output.fileSystem()
                .create(new org.apache.hadoop.fs.Path(output.path(), MARKER), true)
                .close();
    }

    /** It needs a listing only if an attempt that lost has left something. */
    private void removeDirectory(List<Move> moves, List<Path> spent, boolean hasJournal) {
        Set<Path> lanes = new HashSet<>();
        for (Move move : moves) {
            Path from = move.from();
            if (from != null) {
                lanes.add(from.getParent());
            }
        }
        List<Failures.Change> steps = new ArrayList<>();
        lanes.stream()
                .filter(lane -> directory.equals(lane.getParent()))
                .forEach(lane -> steps.add(() -> store.names().deleteDirectory(lane)));
        spent.forEach(file -> steps.add(() -> store.names().delete(file)));
        if (hasJournal) {
            steps.add(() -> store.names().delete(Journal.of(directory)));
        }
        Tolerant.quietly(() -> SideBySide.each(steps, Tolerant::quietly));
        if (!Tolerant.quietly(() -> store.names().deleteDirectory(directory))) {
            deleteDirectoryTree();
        }
    }

    private void deleteDirectoryTree() {
        // An attempt that is still running may create a file just before its directory goes.
        if (!Tolerant.quietly(() -> store.names().deleteTree(directory))) {
            Tolerant.tidy(() -> store.names().deleteTree(directory));
        }
    }

    /** Deletes all that the tasks have written. */
    public void abort() {
        if (!keepsDirectory) {
            deleteDirectoryTree();
            if (madeTable) {
                Tolerant.quietly(() -> store.names().deleteDirectory(table));
            }
        }
    }

    List<Path> namesIn(Path parent) throws IOException {
        List<Path> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = store.names().names(parent)) {
            entries.forEach(entry -> names.add(parent.resolve(entry.getFileName())));
        }
        return names;
    }
}
