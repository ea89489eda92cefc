package io.hintio.provider.internal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.core.FileInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** The operations for which hintio has no call of its own. They go to the default provider. */
final class JdkCalls {
    private static final Path OPEN_DESCRIPTORS = Path.of("/proc/self/fd");

    private JdkCalls() {}

    static boolean isHidden(ProviderPath path) throws IOException {
        return Files.isHidden(path.plain());
    }

    static FileStore fileStore(ProviderPath path) throws IOException {
        return Files.getFileStore(path.plain());
    }

    static void checkAccess(ProviderPath path, AccessMode... modes) throws IOException {
        path.plain().getFileSystem().provider().checkAccess(path.plain(), modes);
    }

    static <V extends FileAttributeView> @Nullable V attributeView(
            ProviderPath path, Class<V> type, LinkOption... options) {
        V view = Files.getFileAttributeView(path.plain(), type, options);
        return view instanceof DosFileAttributeView dos ? type.cast(new DosView(path, dos)) : view;
    }

    static <A extends BasicFileAttributes> A readAttributes(ProviderPath path, Class<A> type, LinkOption... options)
            throws IOException {
        NameCalls.flushWriters(path);
        return Files.readAttributes(path.plain(), type, options);
    }

    static Map<String, Object> readAttributes(ProviderPath path, String request, LinkOption... options)
            throws IOException {
        NameCalls.flushWriters(path);
        return Files.readAttributes(path.plain(), request, options);
    }

    static void setAttribute(ProviderPath path, String request, Object value, LinkOption... options)
            throws IOException {
        NameCalls.flushWriters(path);
        Files.setAttribute(path.plain(), request, value, options);
    }

    /** The file's creation time. Empty if its name no longer leads to the same file. */
    static Optional<FileTime> creationTime(FileInfo file) {
        LinkOption[] links =
                file.kind() == FileInfo.Kind.LINK ? new LinkOption[] {LinkOption.NOFOLLOW_LINKS} : new LinkOption[0];
        try {
            Map<String, Object> found = Files.readAttributes(file.path(), "unix:creationTime,dev,ino", links);
            return Optional.ofNullable((FileTime) found.get("creationTime"))
                    .filter(time -> isOf(file.identity(), found));
        } catch (IOException | UnsupportedOperationException unknown) {
            return Optional.empty();
        }
    }

    /** Copies a device, a pipe or a socket. */
    static void copySpecial(ProviderPath source, ProviderPath target) throws IOException {
        Files.copy(source.plain(), target.plain());
    }

    static void moveSpecial(ProviderPath source, ProviderPath target) throws IOException {
        Files.move(source.plain(), target.plain(), StandardCopyOption.REPLACE_EXISTING);
    }

    /**
     * Opens a directory with the JDK's channel. Programs do that only to force its entries to storage, so hintio has no
     * bytes to move.
     */
    static FileChannel openDirectory(ProviderPath directory) throws IOException {
        return FileChannel.open(directory.plain());
    }

    static AsynchronousFileChannel openDirectory(ProviderPath directory, @Nullable ExecutorService executor)
            throws IOException {
        return AsynchronousFileChannel.open(directory.plain(), Set.of(), executor);
    }

    /** The open directory that relative calls start from, or null if the kernel or the JDK has no such thing for it. */
    @SuppressWarnings("StreamResourceLeak") // the caller closes it
    static @Nullable SecureDirectoryStream<Path> holdDirectory(ProviderPath directory) throws IOException {
        DirectoryStream<Path> stream;
        try {
            stream = Files.newDirectoryStream(directory.plain());
        } catch (NoSuchFileException missing) {
            if (!directory.isAbsolute() && directory.getName(0).toString().contains(":")) {
                // The prefix of a file system that is not mounted.
                return null;
            }
            throw missing;
        }
        if (stream instanceof SecureDirectoryStream<Path> secure) {
            return secure;
        }
        stream.close();
        return null;
    }

    /** As in the JDK, only the stream's reads fail. */
    static InputStream streamOnDirectory(ProviderPath directory) throws IOException {
        return Files.newInputStream(directory.plain());
    }

    /**
     * Opens a file again that this process already has open. If the file has been renamed or deleted, this reaches it
     * through one of the process's descriptors.
     */
    static FileChannel reopen(ProviderPath path, FileInfo.Identity identity, boolean write) throws IOException {
        Set<OpenOption> options = write ? Set.of(READ, WRITE) : Set.of(READ);
        FileChannel channel = openIfSame(path.plain(), identity, options);
        if (channel != null) {
            return channel;
        }
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(OPEN_DESCRIPTORS)) {
            for (Path descriptor : descriptors) {
                channel = openIfSame(descriptor, identity, options);
                if (channel != null) {
                    return channel;
                }
            }
        }
        throw new IOException(path + ": this call needs a file that the kernel has open");
    }

    private static @Nullable FileChannel openIfSame(Path name, FileInfo.Identity identity, Set<OpenOption> options)
            throws IOException {
        if (!leadsTo(name, identity)) {
            return null;
        }
        FileChannel channel = FileChannel.open(name, options);
        if (leadsTo(name, identity)) {
            return channel;
        }
        channel.close();
        return null;
    }

    private static boolean leadsTo(Path name, FileInfo.Identity identity) {
        try {
            return isOf(identity, Files.readAttributes(name, "unix:dev,ino"));
        } catch (IOException gone) {
            return false;
        }
    }

    private static boolean isOf(FileInfo.Identity identity, Map<String, Object> attributes) {
        return attributes.get("dev") instanceof Long device
                && attributes.get("ino") instanceof Long inode
                && identity.equals(new FileInfo.Identity(device, inode));
    }
}
