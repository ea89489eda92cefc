package io.hintio.promises;

import static io.hintio.testing.DriverCall.Kind.SYNC;
import static io.hintio.testing.DriverCall.Kind.SYNC_DIRECTORY;

import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a power loss would leave of one directory, on a disk that keeps only what it must: a file's content as it was
 * when its last finished sync began, and likewise the directory's names.
 */
final class VolatileDisk {
    private final Path directory;
    private final List<Pending> syncs = new ArrayList<>();
    private final Map<Object, byte[]> durableContent = new HashMap<>();
    private Map<String, Object> durableNames = Map.of();

    VolatileDisk(FaultyDriver driver, Path directory) {
        this.directory = directory;
        driver.on(SYNC).run(this::fileSyncBegins);
        driver.on(SYNC_DIRECTORY).where(call -> call.path().equals(directory)).run(this::directorySyncBegins);
    }

    /** Each file's content by its name. A disk may also write names early: {@code namesAhead} takes them as they are. */
    synchronized Map<String, byte[]> afterPowerLoss(boolean namesAhead) {
        // The names first, so that every sync that ended before a rename seen here is counted.
        Map<String, Object> current = names();
        for (Pending sync : List.copyOf(syncs)) {
            if (sync.call.hasEnded()) {
                syncs.remove(sync);
                sync.effect.run();
            }
        }
        Map<String, byte[]> files = new HashMap<>();
        (namesAhead ? current : durableNames)
                .forEach((name, inode) -> files.put(name, durableContent.getOrDefault(inode, new byte[0])));
        return files;
    }

    private synchronized void fileSyncBegins(DriverCall call) {
        try {
            Object inode = inodeOf(call.path());
            byte[] content = Files.readAllBytes(call.path());
            syncs.add(new Pending(call, () -> durableContent.put(inode, content)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void directorySyncBegins(DriverCall call) {
        Map<String, Object> names = names();
        syncs.add(new Pending(call, () -> durableNames = names));
    }

    private Map<String, Object> names() {
        try (Stream<Path> entries = Files.list(directory)) {
            Map<String, Object> names = new HashMap<>();
            for (Path entry : entries.toList()) {
                names.put(entry.getFileName().toString(), inodeOf(entry));
            }
            return names;
        } catch (NoSuchFileException renamedMeanwhile) {
            return names();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object inodeOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    private record Pending(DriverCall call, Runnable effect) {}
}
