package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.access.AttributeReader;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * Who may use a file and each directory above it, as a copy's header records that. The directories count, since a
 * private directory is often all that keeps others from a file. docs/devices.md has the format.
 *
 * @param levels the file, then its directory, and so on up to the device
 */
record SavedAccess(List<FileAttributes> levels) {
    static final int MAX_BYTES = 256 << 10;

    private static final int UNREADABLE = -1;
    private static final int OWNER_ONLY = 0700;
    private static final Logger LOG = Logs.of(SavedAccess.class);

    /** {@code content} is the primary, or the file about to replace it. */
    static SavedAccess read(Primary primary, Path content) {
        List<FileAttributes> levels = new ArrayList<>();
        levels.add(primary.storage().attributes(content));
        for (Path directory : directoriesAbove(primary)) {
            levels.add(primary.storage().attributes(directory.resolve(".")));
        }
        return new SavedAccess(levels);
    }

    /** From the file's own directory up to the device. */
    private static List<Path> directoriesAbove(Primary primary) {
        return Stream.iterate(primary.path().getParent(), Objects::nonNull, Path::getParent)
                .takeWhile(directory -> directory.startsWith(primary.reserved().device()))
                .toList();
    }

    /** A header of version 1 has only the file's mode, so its owner and its group count as unknown. */
    static SavedAccess of(CopyHeader header) {
        ByteBuffer in = header.access().slice();
        if (!in.hasRemaining()) {
            return new SavedAccess(
                    List.of(level(FileInfo.Kind.FILE, header.permissions(), "", "", Map.of(), Set.of())));
        }
        List<FileAttributes> levels = new ArrayList<>();
        while (in.hasRemaining()) {
            levels.add(decode(levels.isEmpty() ? FileInfo.Kind.FILE : FileInfo.Kind.DIRECTORY, in));
        }
        return new SavedAccess(levels);
    }

    FileAttributes file() {
        return levels.get(0);
    }

    /** Gives new content the access of the lost file, as it would have got that of an existing one. */
    void passOn(Primary primary, Path content) {
        warnOfLoss(primary.path(), primary.storage().setAccess(content, AttributeReader.forNewContent(file())));
    }

    /** Makes the device's directory if it was lost. */
    void restoreDevice(Primary primary) {
        List<Path> directories = directoriesAbove(primary);
        restoreDirectory(primary.storage(), directories, directories.size() - 1);
    }

    /** Makes those of the file's directories that were lost. One of which nothing is recorded stays private. */
    void restoreDirectories(Primary primary) {
        List<Path> directories = directoriesAbove(primary);
        for (int index = directories.size() - 1; index >= 0; index--) {
            restoreDirectory(primary.storage(), directories, index);
        }
    }

    private void restoreDirectory(Storage storage, List<Path> directories, int index) {
        Path directory = directories.get(index);
        if (storage.createDirectories(directory, OWNER_ONLY) && index + 1 < levels.size()) {
            FileAttributes saved = levels.get(index + 1);
            // Its owner must be able to put the file in it.
            int permissions = saved.info().permissions() | OWNER_ONLY;
            warnOfLoss(directory, storage.setAccess(directory, AttributeReader.aclsWithMode(saved, permissions)));
        }
    }

    static void warnOfLoss(Path restored, List<String> lost) {
        if (!lost.isEmpty()) {
            LOG.warn("{}", Printable.of(restored + " is restored without " + String.join(", ", lost)));
        }
    }

    ByteBuffer encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            encode(file(), out);
            for (FileAttributes directory : levels.subList(1, levels.size())) {
                encode(AttributeReader.aclsWithMode(directory, directory.info().permissions()), out);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        if (bytes.size() > MAX_BYTES) {
            throw new HintIOException(
                    ErrorClass.IO, "no partner copy can be made: the extended attributes take more than 256 KiB");
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    private static void encode(FileAttributes level, DataOutputStream out) throws IOException {
        out.writeInt(level.info().permissions());
        writeText(level.info().owner(), out);
        writeText(level.info().group(), out);
        out.writeInt(level.extended().size() + level.unreadable().size());
        for (Map.Entry<String, ByteBuffer> attribute : level.extended().entrySet()) {
            byte[] value =
                    CopyHeader.take(attribute.getValue(), attribute.getValue().remaining());
            writeText(attribute.getKey(), out);
            out.writeInt(value.length);
            out.write(value);
        }
        for (String name : level.unreadable()) {
            writeText(name, out);
            out.writeInt(UNREADABLE);
        }
    }

    private static void writeText(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeShort(bytes.length);
        out.write(bytes);
    }

    private static FileAttributes decode(FileInfo.Kind kind, ByteBuffer in) {
        int permissions = in.getInt();
        String owner = CopyHeader.text(in);
        String group = CopyHeader.text(in);
        Map<String, ByteBuffer> values = new HashMap<>();
        Set<String> unreadable = new HashSet<>();
        for (int left = in.getInt(); left > 0; left--) {
            String name = CopyHeader.text(in);
            int length = in.getInt();
            if (length == UNREADABLE) {
                unreadable.add(name);
            } else {
                values.put(name, ByteBuffer.wrap(CopyHeader.take(in, length)));
            }
        }
        return level(kind, permissions, owner, group, values, unreadable);
    }

    private static FileAttributes level(
            FileInfo.Kind kind,
            int permissions,
            String owner,
            String group,
            Map<String, ByteBuffer> values,
            Set<String> unreadable) {
        FileInfo.Identity none = new FileInfo.Identity(0, 0);
        return new FileAttributes(
                new FileInfo(Path.of(""), kind, 0, Instant.EPOCH, Instant.EPOCH, permissions, owner, group, none, 0),
                values,
                unreadable);
    }
}
