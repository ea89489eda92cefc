package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The directory of a device in which hintio keeps its own files. Whatever touches it blocks. */
record ReservedDirectory(Path device) {
    static final String NAME = ".hintio";

    private static final String COPIES = "copies";
    private static final String SEALS = "seals";
    private static final String RETIRED = "retired";
    private static final String WORK = "work";
    private static final int MAX_STEM = 48;

    /** A process may hold a file's lock only once, and closing any other channel on the file would drop it. */
    private static final Map<Path, Object> LOCK_TURNS = new ConcurrentHashMap<>();

    /** Work under the device's lock. */
    interface Locked<T> {
        T run() throws IOException;
    }

    /** A flat name for what is kept about a file: its last component for people, and a hash to tell files apart. */
    static String key(String owner, String name) {
        String stem = name.substring(name.lastIndexOf('/') + 1).replaceAll("[^A-Za-z0-9_.-]", "_");
        return stem.substring(0, Math.min(MAX_STEM, stem.length())) + "-"
                + UUID.nameUUIDFromBytes((owner + "\0" + name).getBytes(UTF_8));
    }

    Path copy(String owner, String name) {
        return part(COPIES).resolve(key(owner, name));
    }

    Path seal(String name) {
        return part(SEALS).resolve(key("", name));
    }

    Path tombstone(String name) {
        return part(RETIRED).resolve(key("", name));
    }

    List<Path> tombstones(int atMost) throws IOException {
        return list(RETIRED, atMost);
    }

    boolean exists() {
        return Files.exists(device.resolve(NAME));
    }

    /** A missing device may be a drive that is not mounted, and making it would fill the wrong one. */
    void requireDevice() {
        if (!Files.isDirectory(device)) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "the device " + device + (Files.exists(device) ? " is not a directory" : " does not exist"));
        }
    }

    /** A new, empty and private file, which lasts no longer than this process. Clears away those of dead ones. */
    Path newWorkFile(String prefix) throws IOException {
        create();
        sweep();
        return Files.createTempFile(part(WORK), prefix + CreatingProcess.SELF.infix(), "");
    }

    /** The work file of this name, which may have come from another rank. */
    Path workFile(String fileName) {
        if (CreatingProcess.of(fileName).isEmpty()) {
            throw new HintIOException(ErrorClass.ARG, fileName + " is not the name of a work file");
        }
        return part(WORK).resolve(fileName);
    }

    boolean hasWorkFile(String prefix) throws IOException {
        return sweep().stream().anyMatch(name -> name.startsWith(prefix + "."));
    }

    /** Removes a work file if it can. One that stays is only litter, and goes once its process has ended. */
    static void discard(Path workFile) {
        try {
            Files.deleteIfExists(workFile);
        } catch (IOException e) {
            Logs.of(ReservedDirectory.class).debug("cannot remove {}", workFile, e);
        }
    }

    /** Runs short work while no other thread or process does so on this device. */
    <T> T locked(Locked<T> work) throws IOException {
        create();
        Path lock = device.toRealPath().resolve(NAME).resolve("lock");
        synchronized (LOCK_TURNS.computeIfAbsent(lock, path -> new Object())) {
            boolean first = !Files.exists(lock);
            try (FileChannel channel = first ? FileChannel.open(lock, CREATE, WRITE) : FileChannel.open(lock, WRITE)) {
                if (first) {
                    shareLikeDevice(lock, 0666);
                }
                channel.lock();
                return work.run();
            }
        }
    }

    private void create() throws IOException {
        requireDevice();
        for (Path directory : List.of(device.resolve(NAME), part(COPIES), part(SEALS), part(RETIRED), part(WORK))) {
            if (Disk.makeDirectories(directory)) {
                shareLikeDevice(directory, 07777);
            }
        }
    }

    /** Whoever may use the device may use the shelf, whatever the umask of the user who came first. */
    private void shareLikeDevice(Path path, int mask) throws IOException {
        Disk.setMode(path, Disk.mode(device) & mask);
    }

    /** Removes the work files of dead processes, and gives the names of the rest. */
    private List<String> sweep() throws IOException {
        Map<CreatingProcess, Boolean> alive = new HashMap<>();
        List<String> inUse = new ArrayList<>();
        for (Path file : list(WORK, Integer.MAX_VALUE)) {
            String name = file.getFileName().toString();
            if (CreatingProcess.of(name)
                    .map(maker -> alive.computeIfAbsent(maker, CreatingProcess::isAlive))
                    .orElse(true)) {
                inUse.add(name);
            } else {
                discard(file);
            }
        }
        return inUse;
    }

    private List<Path> list(String part, int atMost) throws IOException {
        if (!Files.isDirectory(part(part))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(part(part))) {
            return files.limit(atMost).toList();
        }
    }

    private Path part(String name) {
        return device.resolve(NAME).resolve(name);
    }
}
