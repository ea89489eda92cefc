package io.hintio.internal.partner;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Whole reads and writes, and changes to directories that survive a power loss. Everything here blocks. */
final class Disk {
    private static final String MODE = "unix:mode";

    private Disk() {}

    /** As many of the bytes as the file has. */
    static ByteBuffer read(FileChannel file, long offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate((int) Math.max(0, Math.min(length, file.size() - offset)));
        int count = 0;
        while (bytes.hasRemaining() && count >= 0) {
            count = file.read(bytes, offset + bytes.position());
        }
        return bytes.flip();
    }

    static void write(FileChannel file, long offset, ByteBuffer source) throws IOException {
        ByteBuffer bytes = source.slice();
        while (bytes.hasRemaining()) {
            file.write(bytes, offset + bytes.position());
        }
    }

    /** Writes into a file that exists. */
    static void write(Path file, long offset, ByteBuffer source) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            write(channel, offset, source);
        }
    }

    /** Syncs a file or a directory. */
    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        sync(parent(to));
    }

    /** Whether the file was there. */
    static boolean delete(Path file) throws IOException {
        boolean existed = Files.deleteIfExists(file);
        if (existed) {
            sync(parent(file));
        }
        return existed;
    }

    /** Whether this call made the directory; other ranks may be making it too. */
    static boolean makeDirectories(Path directory) throws IOException {
        if (Files.exists(directory)) {
            return false;
        }
        makeDirectories(parent(directory));
        try {
            Files.createDirectory(directory);
            return true;
        } catch (FileAlreadyExistsException madeMeanwhile) {
            return false;
        } finally {
            sync(parent(directory));
        }
    }

    static int mode(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, MODE) & 07777;
    }

    static void setMode(Path path, int mode) throws IOException {
        if (mode(path) != mode) {
            Files.setAttribute(path, MODE, mode);
        }
    }

    static Path parent(Path path) {
        return requireNonNull(path.getParent());
    }
}
