package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;

/** The directory {@code .hintio} of a device, in which hintio keeps its own files. */
record ReservedDirectory(Storage storage, Path device) {
    static final String NAME = ".hintio";

    private static final Logger LOG = Logs.of(ReservedDirectory.class);
    private static final String COPIES = "copies";
    private static final String SEALS = "seals";
    private static final String RETIRED = "retired";
    private static final String WORK = "work";
    private static final int MAX_STEM = 48;
    private static final Pattern UNUSUAL_CHARACTER = Pattern.compile("[^A-Za-z0-9_.-]");

    /**
     * The name under which a file's copy, seal or tombstone is stored. It starts with the file's own name, so that
     * people can recognise it, and ends with a hash of the owner and the whole path, which makes it unique.
     */
    static String key(String owner, String name) {
        String stem = UNUSUAL_CHARACTER
                .matcher(name.substring(name.lastIndexOf('/') + 1))
                .replaceAll("_");
        return stem.substring(0, Math.min(MAX_STEM, stem.length())) + "-"
                + UUID.nameUUIDFromBytes((owner + "\0" + name).getBytes(UTF_8));
    }

    static Path copyPath(Path device, String owner, String name) {
        return device.resolve(NAME).resolve(COPIES).resolve(key(owner, name));
    }

    HeaderFile copy(String owner, String name) {
        return new HeaderFile(storage, copyPath(device, owner, name));
    }

    HeaderFile seal(String name) {
        return new HeaderFile(storage, part(SEALS).resolve(key("", name)));
    }

    Path tombstone(String name) {
        return part(RETIRED).resolve(key("", name));
    }

    Stream<CopyHeader> copies() {
        return headers(COPIES, Integer.MAX_VALUE);
    }

    Stream<CopyHeader> seals() {
        return headers(SEALS, Integer.MAX_VALUE);
    }

    boolean hasTombstones() {
        return !storage.list(part(RETIRED), 1).isEmpty();
    }

    Stream<CopyHeader> tombstones(int atMost) {
        return headers(RETIRED, atMost);
    }

    /**
     * The headers of the files in one subdirectory, leaving out those that are damaged or that this user may not read.
     */
    private Stream<CopyHeader> headers(String part, int atMost) {
        return storage.list(part(part), atMost).stream().flatMap(file -> headerIfReadable(file).stream());
    }

    private Optional<CopyHeader> headerIfReadable(Path file) {
        Consumer<HintIOException> skip = failure -> LOG.debug("cannot read {}", file, failure);
        try {
            return new HeaderFile(storage, file).readUnlessDamaged(skip);
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EACCES, Errno.EIO, Errno.EISDIR, Errno.ELOOP)) {
                throw failure;
            }
            skip.accept(failure);
            return Optional.empty();
        }
    }

    boolean exists() {
        return storage.exists(device.resolve(NAME));
    }

    /** What is wrong with the device, as the end of a sentence about it. Empty if it is a directory. */
    Optional<String> fault() {
        return storage.stat(device)
                .map(found -> found.kind() == FileInfo.Kind.DIRECTORY ? "" : " is not a directory")
                .or(() -> Optional.of(" does not exist"))
                .filter(fault -> !fault.isEmpty());
    }

    /**
     * Fails if the device's directory is missing. It is not created, because its drive may just not be mounted, and the
     * files would then fill the drive underneath.
     */
    void requireDevice() {
        fault().ifPresent(fault -> {
            throw new HintIOException(ErrorClass.CONFIGURATION, "the device " + device + fault);
        });
    }

    /** Creates and opens an empty work file that only this user can open, with this process's id in its name. */
    StoredFile openWorkFile(String prefix) {
        long number = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
        Path file = part(WORK).resolve(prefix + CreatingProcess.SELF.infix() + number);
        return Storage.unlessMissing(() -> storage.create(file)).orElseGet(() -> {
            createParts();
            return storage.create(file);
        });
    }

    /** As {@link #openWorkFile}, but it closes the file. */
    Path newWorkFile(String prefix) {
        try (StoredFile file = openWorkFile(prefix)) {
            return file.path();
        }
    }

    /** The path of the work file with this name. The name is checked, because it may have come from another rank. */
    Path workFile(String fileName) {
        if (CreatingProcess.of(fileName).isEmpty()) {
            throw new HintIOException(ErrorClass.ARG, fileName + " is not the name of a work file");
        }
        return part(WORK).resolve(fileName);
    }

    /** The work files, whether or not their processes still run. */
    List<Path> workFiles() {
        return storage.list(part(WORK), Integer.MAX_VALUE);
    }

    /** Removes the work files of dead processes, and gives the rest. */
    List<Path> sweepWorkFiles() {
        Map<CreatingProcess, Boolean> alive = new HashMap<>();
        List<Path> live = new ArrayList<>();
        for (Path file : workFiles()) {
            String name = file.getFileName().toString();
            boolean kept = Primary.isUnchangedNote(name)
                    || CreatingProcess.of(name)
                            .map(process -> alive.computeIfAbsent(process, CreatingProcess::isAlive))
                            .orElse(true);
            if (kept) {
                live.add(file);
            } else {
                storage.discard(file);
            }
        }
        return live;
    }

    /** Does the work under the device's lock, which excludes other threads, instances and processes. Keep it short. */
    <T> T locked(Supplier<T> work) {
        Path lock = part("lock");
        int permissions = storage.lstat(lock).map(FileInfo::permissions).orElseGet(this::createParts);
        return storage.locked(lock, permissions & 0666, work);
    }

    /** Durably renames a file to a copy, a seal or a tombstone. */
    void moveIn(Path file, Path place) {
        if (!Storage.found(() -> storage.rename(file, place))) {
            createParts();
            storage.rename(file, place);
        }
    }

    /** As {@link #locked}, without a result. */
    void changeLocked(Runnable change) {
        locked(() -> {
            change.run();
            return this;
        });
    }

    /**
     * Creates what is missing of the reserved directory and its subdirectories, and gives their permissions. Those are the
     * device's whatever the umask, so that every user of the device can use them.
     */
    private int createParts() {
        requireDevice();
        int permissions = devicePermissions();
        for (Path directory : List.of(device.resolve(NAME), part(COPIES), part(SEALS), part(RETIRED), part(WORK))) {
            if (storage.createDirectories(directory)) {
                storage.setPermissions(directory, permissions);
            }
        }
        return permissions;
    }

    private int devicePermissions() {
        return storage.stat(device)
                .orElseThrow(() -> new HintIOException(Errno.ENOENT))
                .permissions();
    }

    private Path part(String name) {
        return device.resolve(NAME).resolve(name);
    }
}
