package io.hintio.internal.nio;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A POSIX lock on a whole file, for {@link Namespace#tryLock}. */
public final class JdkFileLock implements Closeable {
    /**
     * The lock files that some caller in this process has open. Closing any descriptor of a file drops the process's
     * lock on it, so a second caller must be turned away before it opens the file.
     */
    private static final Set<Object> IN_USE = ConcurrentHashMap.newKeySet();

    private final Object key;
    private @Nullable FileChannel channel;

    private JdkFileLock(Object key) {
        this.key = key;
    }

    public static Optional<Closeable> tryLock(Namespace namespace, Path file, int permissions) throws IOException {
        Object key = keyOf(file);
        if (!IN_USE.add(key)) {
            return Optional.empty();
        }
        JdkFileLock lock = new JdkFileLock(key);
        boolean held = false;
        try {
            held = lock.open(namespace, file, permissions).tryLock() != null;
        } catch (FileAlreadyExistsException | OverlappingFileLockException taken) {
            // Another process has just made the file, or a copy of this class in another class loader has the lock.
            if (Files.isSymbolicLink(file)) {
                throw taken;
            }
        } finally {
            if (!held) {
                lock.close();
            }
        }
        return held ? Optional.of(lock) : Optional.empty();
    }

    /** A key for the file that is the same whichever path leads to its directory. */
    private static Object keyOf(Path file) throws IOException {
        Path directory = requireNonNull(file.getParent());
        Object identity =
                Files.readAttributes(directory, BasicFileAttributes.class).fileKey();
        return List.of(identity != null ? identity : directory.toRealPath(), file.getFileName());
    }

    /**
     * Opens the lock file, and creates it only if it is missing. One open with {@code O_CREAT} would not do, since
     * Linux refuses that flag on another user's file in a sticky directory.
     */
    private FileChannel open(Namespace namespace, Path file, int permissions) throws IOException {
        try {
            channel = FileChannel.open(file, WRITE);
        } catch (NoSuchFileException missing) {
            channel = FileChannel.open(file, CREATE_NEW, WRITE);
            if (namespace.stat(file).permissions() != permissions) {
                namespace.setPermissions(file, permissions);
            }
        }
        return channel;
    }

    @Override
    public void close() throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            IN_USE.remove(key);
        }
    }
}
