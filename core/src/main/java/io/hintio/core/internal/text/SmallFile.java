package io.hintio.core.internal.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads a configuration file whole, without hanging on a FIFO or filling the heap from a device. */
public final class SmallFile {
    /** The largest file that is read. */
    public static final int MAX_BYTES = 1 << 20;

    private static final Path NULL_DEVICE = Path.of("/dev/null");

    private SmallFile() {}

    /**
     * The file's bytes. Waits for storage, so it must not run on an event loop.
     *
     * @throws IOException if the file cannot be read or is refused; {@link #reason} words it
     */
    public static byte[] read(Path file) throws IOException {
        // Naming /dev/null is the customary way to switch a configuration file off.
        if (file.equals(NULL_DEVICE)) {
            return new byte[0];
        }
        // Opening a FIFO waits for a writer, so the kind is checked before the open.
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (attributes.isDirectory()) {
            throw new IOException("it is a directory");
        }
        if (!attributes.isRegularFile()) {
            throw new IOException("it is a FIFO, device or socket, not a regular file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new IOException("it is larger than the limit of 1 MiB");
            }
            return content;
        }
    }

    /** Why {@link #read} failed, in words and without the file's name. */
    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        return String.valueOf(failure instanceof FileSystemException e ? e.getReason() : failure.getMessage());
    }
}
