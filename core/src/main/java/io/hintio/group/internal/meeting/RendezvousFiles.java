package io.hintio.group.internal.meeting;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import io.hintio.core.internal.text.Logs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * The file calls of a rendezvous. They block, and use the JDK directly, since a group is made without a {@code HintIO}
 * and its drivers.
 */
final class RendezvousFiles {
    private static final Logger LOG = Logs.of(RendezvousFiles.class);
    private static final Set<PosixFilePermission> PRIVATE_FILE = PosixFilePermissions.fromString("rw-------");
    private static final Set<PosixFilePermission> PRIVATE_DIRECTORY = PosixFilePermissions.fromString("rwx------");

    private final Path directory;

    RendezvousFiles(Path directory) {
        this.directory = directory;
    }

    /** Creates a file that only this user can read, and the directory if it is missing. */
    void create(Entry entry, List<String> lines) throws IOException {
        try {
            Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(PRIVATE_DIRECTORY));
        } catch (FileAlreadyExistsException taken) {
            LOG.debug("{} is a link or a file, and the next call tells which", directory, taken);
        }
        Path file = path(entry);
        try (OutputStream out = Channels.newOutputStream(Files.newByteChannel(
                file, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(PRIVATE_FILE)))) {
            if (!PRIVATE_DIRECTORY.containsAll(Files.getPosixFilePermissions(file))) {
                throw new FileSystemException(
                        file.toString(), null, "its file system lets other users read the job's secret");
            }
            out.write(lines.stream().map(line -> line + "\n").collect(joining()).getBytes(US_ASCII));
        }
    }

    void rename(Entry from, Entry to) throws IOException {
        Files.move(path(from), path(to), ATOMIC_MOVE);
    }

    List<Entry> list() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.flatMap(file -> Entry.parse(file.getFileName().toString()).stream())
                    .toList();
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** Empty unless the file can be read now and has so many whole lines. */
    Optional<List<String>> read(Entry entry, int lines) {
        Path file = path(entry);
        // Opening a pipe would wait for ever.
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            String text = new String(in.readNBytes(lines * (Card.MAX_LENGTH + 1)), US_ASCII);
            return Optional.of(text.lines().toList()).filter(found -> found.size() == lines && text.endsWith("\n"));
        } catch (IOException failure) {
            LOG.debug("{} cannot be read", file, failure);
            return Optional.empty();
        }
    }

    boolean wasWrittenBefore(Entry entry, Instant time) {
        try {
            return Files.getLastModifiedTime(path(entry), NOFOLLOW_LINKS)
                    .toInstant()
                    .isBefore(time);
        } catch (IOException gone) {
            return false;
        }
    }

    /** A file that stays does no harm, so a failure is only logged. */
    void discard(Entry entry) {
        try {
            Files.deleteIfExists(path(entry));
        } catch (IOException failure) {
            LOG.debug("{} cannot be deleted", path(entry), failure);
        }
    }

    private Path path(Entry entry) {
        return directory.resolve(entry.name());
    }
}
