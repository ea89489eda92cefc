package io.hintio.hadoop.internal.commit;

import static io.hintio.hadoop.internal.SumNames.checksumOf;
import static java.util.Objects.requireNonNull;

import io.hintio.Reservation;
import io.hintio.core.FileInfo;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import io.hintio.hadoop.internal.commit.Manifest.Entry;
import io.hintio.hadoop.internal.commit.Manifest.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The output of one attempt of a task. The task creates files below its work directory. They are really kept in
 * {@link Lanes}, and that directory does not exist. If the task does more with a file than write it and ask for its
 * length, all files move to the names that the task knows, and it goes on with an ordinary directory.
 */
public final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

    /** The longest name that leaves room for the dot and the suffix of its checksum file. */
    private static final int LONGEST_NAME_BYTES = 250;

    /** By work directory. It is static because a task may write through any instance of the file system. */
    private static final Map<Path, Attempt> RUNNING = new ConcurrentHashMap<>();

    /** Creates a file, which must be new, in a directory that exists. The stream must be {@code Syncable}. */
    @FunctionalInterface
    public interface Opener {
        /** Any thread may call this. */
        OutputStream create(Path place) throws IOException;
    }

    private final Store store;
    private final Path job;
    private final Path work;
    private final org.apache.hadoop.fs.Path workPath;
    private final Behind behind = new Behind();

    // Guarded by this, which the threads behind the task never take.
    private final Lanes lanes;
    private final Map<Path, StagedFile> files = new LinkedHashMap<>();

    /** Files that now have their names. The commit must still wait for those that were open then. */
    private final List<StagedFile> moved = new ArrayList<>();

    private final Set<String> partitions = new LinkedHashSet<>();

    /** The names that should exist and do not: the files, their checksums and their directories. */
    private final Set<Path> pretended = new HashSet<>();

    /** For each partition outside the table, the directory that stands for it, and the reverse. */
    private final Map<String, String> standIns = new HashMap<>();

    private final Map<String, String> locations = new HashMap<>();
    private boolean settled;
    private boolean committed;

    private Attempt(Store store, org.apache.hadoop.fs.Path workPath) throws IOException {
        this.store = store;
        this.workPath = workPath;
        this.work = store.local(workPath);
        this.job = store.local(workPath.getParent());
        this.lanes = new Lanes(store, job);
    }

    /** Makes no call to the storage. */
    static Attempt begin(Store store, org.apache.hadoop.fs.Path workPath) throws IOException {
        Attempt fresh = new Attempt(store, workPath);
        return RUNNING.computeIfAbsent(fresh.work, any -> fresh);
    }

    /** The running attempt whose work directory this is or lies below. */
    public static @Nullable Attempt owning(Path name) {
        for (Path at = name; at != null && !RUNNING.isEmpty(); at = at.getParent()) {
            Attempt attempt = RUNNING.get(at);
            if (attempt != null) {
                return attempt;
            }
        }
        return null;
    }

    /** Where to write a file of the table, or of one of its partitions. */
    public synchronized String pathFor(@Nullable String partition, String fileName) {
        if (partition == null) {
            return workPath + "/" + fileName;
        }
        partitions.add(partition);
        return workPath + "/" + partition + "/" + fileName;
    }

    /** Where to write a file of a partition that has a location of its own, on the table's file system. */
    public synchronized String pathElsewhere(org.apache.hadoop.fs.Path directory, String fileName) throws IOException {
        // Refuses a path of another file system.
        store.local(directory);
        String location = directory.toUri().getPath();
        String standIn = standIns.computeIfAbsent(location, any -> "_elsewhere-" + standIns.size());
        locations.put(standIn, location);
        return pathFor(standIn, fileName);
    }

    /** Begins a file that is written behind the task. Returns null if the caller must create it in the usual way. */
    public synchronized @Nullable OutputStream create(Path name, boolean hasChecksum, Opener opener)
            throws IOException {
        behind.check();
        if (collides(name)) {
            settle();
        }
        if (settled) {
            return null;
        }
        Lanes.Place place = lanes.next(name);
        Failures.Call<OutputStream> open = () -> place.create(opener);
        StagedFile file = new StagedFile(name, place.path(), hasChecksum, open, behind, Reservation.in(store.io()));
        files.put(name, file);
        if (hasChecksum) {
            pretended.add(checksumOf(name));
        }
        for (Path at = name; at != null && at.startsWith(work); at = at.getParent()) {
            pretended.add(at);
        }
        return file;
    }

    /** Whether the storage must decide about this name, and word the error. */
    private boolean collides(Path name) {
        for (Path at = name.getParent(); at != null && at.startsWith(work); at = at.getParent()) {
            if (files.containsKey(at)) {
                return true;
            }
        }
        return name.equals(work)
                || pretended.contains(name)
                || pretended.contains(checksumOf(name))
                || name.getFileName().toString().getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES;
    }

    /**
     * The bytes written so far, if the file is being written behind a task. Otherwise the storage can be asked about
     * the name.
     */
    public static OptionalLong stagedLength(Path name) throws IOException {
        Attempt attempt = owning(name);
        return attempt == null ? OptionalLong.empty() : attempt.lengthOf(name);
    }

    private synchronized OptionalLong lengthOf(Path name) throws IOException {
        StagedFile file = files.get(name);
        if (file == null && pretended.contains(name)) {
            settle();
        }
        return file == null ? OptionalLong.empty() : OptionalLong.of(file.length());
    }

    /** Must come before any other call below the work directory, so that the task finds there what it wrote. */
    public synchronized void reveal() throws IOException {
        if (!pretended.isEmpty()) {
            settle();
        }
    }

    /** Gives all files the names that the task knows them by. Later files are created in the usual way. */
    private void settle() throws IOException {
        behind.check();
        settled = true;
        behind.here(() -> Failures.run(() -> SideBySide.each(List.copyOf(files.values()), file -> {
            file.reachStorage();
            store.makeDirectory(requireNonNull(file.name.getParent()));
            store.names().rename(file.place, file.name);
            if (file.hasChecksum) {
                store.names().rename(checksumOf(file.place), checksumOf(file.name));
            }
        })));
        moved.addAll(files.values());
        files.clear();
        pretended.clear();
    }

    synchronized boolean hasOutput() throws IOException {
        return !files.isEmpty() || behind.hasFailed() || Failures.checked(() -> store.has(work));
    }

    /** Waits for all files, and gives their list for {@link Job#commit}. Fails if any of them has failed. */
    public byte[] commit() throws IOException {
        return commit(manifest -> {});
    }

    /** The same, but {@code meanwhile} gets the list while the last files are still being written. */
    synchronized byte[] commit(SideBySide.ForEach<byte[]> meanwhile) throws IOException {
        streams().stream()
                .filter(StagedFile::isOpen)
                .forEach(file -> LOG.warn("{} is closed now, since its task commits and has left it open", file.name));
        List<SideBySide.Started<Boolean>> finishing = finishAll();
        byte[] manifest;
        try {
            manifest = Manifest.encode(entries());
            meanwhile.make(manifest);
        } finally {
            finishing.forEach(SideBySide.Started::await);
            behind.check();
        }
        committed = true;
        end();
        return manifest;
    }

    private List<Entry> entries() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (StagedFile file : files.values()) {
            entries.add(entry(Kind.FILE, file.place, file.name));
            if (file.hasChecksum) {
                entries.add(entry(Kind.FILE, checksumOf(file.place), checksumOf(file.name)));
            }
        }
        // Another program, or another file system, may have written there.
        if (Failures.checked(() -> store.has(work))) {
            Failures.run(() -> addRealFiles(entries));
        }
        partitions.forEach(partition -> entries.add(entry(Kind.PARTITION, job, work.resolve(partition))));
        return entries;
    }

    private void addRealFiles(List<Entry> entries) throws IOException {
        for (List<Path> level = List.of(work); !level.isEmpty(); ) {
            Iterator<Path> directories = level.iterator();
            List<Path> below = new ArrayList<>();
            for (List<FileInfo> listed : SideBySide.map(level, store.names()::list)) {
                Path directory = directories.next();
                if (listed.isEmpty() && !directory.equals(work)) {
                    entries.add(entry(Kind.EMPTY_DIRECTORY, job, directory));
                }
                for (FileInfo found : listed) {
                    boolean isDirectory = found.kind() == FileInfo.Kind.DIRECTORY;
                    if (isDirectory ? files.containsKey(found.path()) : pretended.contains(found.path())) {
                        throw new IOException(found.path() + " was made twice, once without hintio's file system");
                    } else if (isDirectory) {
                        below.add(found.path());
                    } else {
                        entries.add(entry(Kind.FILE, found.path(), found.path()));
                    }
                }
            }
            level = below;
        }
    }

    private Entry entry(Kind kind, Path place, Path name) {
        Path relative = work.relativize(name);
        String first = relative.getName(0).toString();
        String target =
                locations.getOrDefault(first, first) + relative.toString().substring(first.length());
        return new Entry(kind, job.relativize(place).toString(), target);
    }

    /** Deletes the attempt's files. After its commit they stay, since the driver may have their list. */
    public synchronized void abort() {
        if (committed) {
            return;
        }
        behind.fail(new IOException("the attempt that writes in " + work + " has been aborted"));
        finishAll().forEach(SideBySide.Started::await);
        List<Path> places = new ArrayList<>();
        files.values().forEach(file -> places.addAll(List.of(file.place, checksumOf(file.place))));
        Tolerant.quietly(() -> SideBySide.each(
                places, place -> Tolerant.quietly(() -> store.names().delete(place))));
        Tolerant.quietly(() -> store.names().deleteTree(work));
        end();
    }

    private List<StagedFile> streams() {
        List<StagedFile> all = new ArrayList<>(files.values());
        all.addAll(moved);
        return all;
    }

    private List<SideBySide.Started<Boolean>> finishAll() {
        return streams().stream().map(StagedFile::finishLater).toList();
    }

    private void end() {
        RUNNING.remove(work, this);
        files.clear();
        moved.clear();
        pretended.clear();
        settled = true;
    }
}
