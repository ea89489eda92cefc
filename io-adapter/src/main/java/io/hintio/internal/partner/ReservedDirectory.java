package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The directory {@code .hintio} of a device, in which hintio keeps its own files. */
record ReservedDirectory(Storage storage, Path device) {
    static final String NAME = ".hintio";

    private static final Logger LOG = Logs.of(ReservedDirectory.class);
    private static final String COPIES = "copies";
    private static final String SEALS = "seals";
    private static final String RETIRED = "retired";
    private static final String WORK = "work";
    private static final int MAX_STEM = 48;

    /**
     * The name under which a file's copy, seal or tombstone is stored. It starts with the file's own name, so that
     * people can recognise it, and ends with a hash of the owner and the whole path, which makes it unique.
     */
    static String key(String owner, String name) {
        String stem = name.substring(name.lastIndexOf('/') + 1).replaceAll("[^A-Za-z0-9_.-]", "_");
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

    Flux<CopyHeader> copies() {
        return headers(COPIES, Integer.MAX_VALUE);
    }

    Flux<CopyHeader> seals() {
        return headers(SEALS, Integer.MAX_VALUE);
    }

    Flux<CopyHeader> tombstones(int atMost) {
        return headers(RETIRED, atMost);
    }

    /**
     * The headers of the files in one subdirectory, leaving out those that are damaged or that this user may not read.
     */
    private Flux<CopyHeader> headers(String part, int atMost) {
        return storage.list(part(part), atMost)
                .concatMap(file -> new HeaderFile(storage, file)
                        .readOr(damaged -> Mono.empty())
                        .doOnError(failure -> LOG.debug("cannot read {}", file, failure))
                        .onErrorComplete(
                                failure -> Failures.is(failure, Errno.EACCES, Errno.EIO, Errno.EISDIR, Errno.ELOOP)));
    }

    Mono<Boolean> exists() {
        return storage.exists(device.resolve(NAME));
    }

    /** What is wrong with the device, as the end of a sentence about it. Empty if it is a directory. */
    Mono<String> fault() {
        return storage.stat(device)
                .map(found -> found.kind() == FileInfo.Kind.DIRECTORY ? "" : " is not a directory")
                .defaultIfEmpty(" does not exist")
                .filter(fault -> !fault.isEmpty());
    }

    /**
     * Fails if the device's directory is missing. It is not created, because its drive may just not be mounted, and the
     * files would then fill the drive underneath.
     */
    Mono<Void> requireDevice() {
        return fault().flatMap(fault ->
                Mono.error(new HintIOException(ErrorClass.CONFIGURATION, "the device " + device + fault)));
    }

    /**
     * Creates an empty work file that only this user can open, with this process's id in its name. It first removes the
     * work files of processes that have died.
     */
    Mono<Path> newWorkFile(String prefix) {
        return create().thenMany(liveWorkFiles()).then(Mono.defer(() -> {
            long number = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
            Path file = part(WORK).resolve(prefix + CreatingProcess.SELF.infix() + number);
            return storage.createFile(file).thenReturn(file);
        }));
    }

    /** The path of the work file with this name. The name is checked, because it may have come from another rank. */
    Path workFile(String fileName) {
        if (CreatingProcess.of(fileName).isEmpty()) {
            throw new HintIOException(ErrorClass.ARG, fileName + " is not the name of a work file");
        }
        return part(WORK).resolve(fileName);
    }

    /** The work files whose names start with the prefix, whether or not their processes still run. */
    Flux<Path> workFiles(String prefix) {
        return storage.list(part(WORK), Integer.MAX_VALUE)
                .filter(file -> file.getFileName().toString().startsWith(prefix));
    }

    /** Removes the work files of dead processes, and gives the rest. */
    Flux<Path> liveWorkFiles() {
        return workFiles("")
                .collectList()
                // This runs on the pool, because checking whether a process is alive reads /proc.
                .flatMap(files -> storage.pool()
                        .call(() -> abandoned(files))
                        .flatMap(dead -> Flux.fromIterable(dead)
                                .concatMap(storage::discard)
                                .then(Mono.just(files.stream()
                                        .filter(file -> !dead.contains(file))
                                        .toList()))))
                .flatMapIterable(files -> files);
    }

    private static Set<Path> abandoned(List<Path> files) {
        Map<CreatingProcess, Boolean> alive = new HashMap<>();
        Set<Path> dead = new LinkedHashSet<>();
        for (Path file : files) {
            String name = file.getFileName().toString();
            if (!Primary.isUnchangedNote(name)) {
                CreatingProcess.of(name)
                        .filter(process -> !alive.computeIfAbsent(process, CreatingProcess::isAlive))
                        .ifPresent(process -> dead.add(file));
            }
        }
        return dead;
    }

    /** Does the work under the device's lock, which excludes other threads, instances and processes. Keep it short. */
    <T> Mono<T> locked(Mono<T> work) {
        return create().flatMap(permissions ->
                storage.locks().holding(storage, device.resolve(NAME).resolve("lock"), permissions & 0666, work));
    }

    /**
     * Creates the reserved directory and its subdirectories if they are missing, and gives the permissions of the
     * device's directory. The new directories get those permissions whatever the umask, so that every user of the
     * device can use them.
     */
    private Mono<Integer> create() {
        return requireDevice()
                .then(storage.stat(device).single())
                .map(FileInfo::permissions)
                .delayUntil(permissions -> Flux.just(
                                device.resolve(NAME), part(COPIES), part(SEALS), part(RETIRED), part(WORK))
                        .concatMap(directory -> storage.createDirectories(directory)
                                .filter(made -> made)
                                .flatMap(made -> storage.setPermissions(directory, permissions))));
    }

    private Path part(String name) {
        return device.resolve(NAME).resolve(name);
    }
}
