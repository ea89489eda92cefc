package io.hintio.internal.nio;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.posix.Permissions;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The names of mounted storage through the JDK, where there is no native code. */
public final class JdkNamespace implements Namespace {
    private static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
    private static final String ATTRIBUTES =
            "unix:mode,size,lastModifiedTime,lastAccessTime,uid,gid,dev,ino,nlink,fileKey";
    private static final int TYPE_MASK = 0xF000;
    private static final int MOST_ACCOUNTS = 4096;
    private static final int MOST_REPLACEMENTS = 100;

    /** Looking up a name may ask a directory service, so it is done once for each pair of owner and group. */
    private static final Map<List<Object>, Account> ACCOUNTS = new ConcurrentHashMap<>();

    private record Account(String owner, String group) {}

    @Override
    public FileInfo stat(Path path) throws IOException {
        return attributes(path, NOFOLLOW_LINKS);
    }

    /**
     * The JDK gives all attributes only by path. So they count only if they are those of the file that the open
     * directory holds. An entry that its path no longer leads to is reported as missing.
     */
    @Override
    public FileInfo stat(Listing parent, Path entry) throws IOException {
        SecureDirectoryStream<Path> open = openDirectory(parent);
        if (open == null || !UNIX) {
            return stat(entry);
        }
        BasicFileAttributeView inside =
                open.getFileAttributeView(entry.getFileName(), BasicFileAttributeView.class, NOFOLLOW_LINKS);
        for (int tries = 0; tries < MOST_REPLACEMENTS; tries++) {
            Map<String, Object> found = unixAttributes(entry, NOFOLLOW_LINKS);
            if (Objects.equals(found.get("fileKey"), inside.readAttributes().fileKey())) {
                return infoOf(entry, found);
            }
            // Either the entry was replaced between the two calls, or the path leads to another directory.
            if (!parent.isAt(entry.resolveSibling("."))) {
                break;
            }
        }
        throw new HintIOException(Errno.ENOENT);
    }

    /** Leaves the links to the kernel. One such as {@code /dev/stdin} may lead to a pipe, which has no path. */
    @Override
    public FileInfo statTarget(Path path) throws IOException {
        return attributes(path);
    }

    private static FileInfo attributes(Path path, LinkOption... links) throws IOException {
        return UNIX ? infoOf(path, unixAttributes(path, links)) : portableStat(path, links);
    }

    /** They include the owner and the group unless {@link #ACCOUNTS} has those. */
    private static Map<String, Object> unixAttributes(Path path, LinkOption... links) throws IOException {
        Map<String, Object> found = Files.readAttributes(path, ATTRIBUTES, links);
        return ACCOUNTS.containsKey(accountKey(found))
                ? found
                : Files.readAttributes(path, ATTRIBUTES + ",owner,group", links);
    }

    private static FileInfo infoOf(Path path, Map<String, Object> found) {
        Account account = ACCOUNTS.get(accountKey(found));
        if (account == null) {
            account = new Account(
                    get(found, "owner", UserPrincipal.class).getName(),
                    get(found, "group", GroupPrincipal.class).getName());
            if (ACCOUNTS.size() < MOST_ACCOUNTS) {
                ACCOUNTS.put(accountKey(found), account);
            }
        }
        int mode = get(found, "mode", Integer.class);
        return new FileInfo(
                path,
                kindOf(mode),
                get(found, "size", Long.class),
                get(found, "lastModifiedTime", FileTime.class).toInstant(),
                get(found, "lastAccessTime", FileTime.class).toInstant(),
                mode & 07777,
                account.owner,
                account.group,
                new FileInfo.Identity(get(found, "dev", Long.class), get(found, "ino", Long.class)),
                get(found, "nlink", Integer.class));
    }

    private static List<Object> accountKey(Map<String, Object> found) {
        return List.of(get(found, "uid", Integer.class), get(found, "gid", Integer.class));
    }

    private static <T> T get(Map<String, Object> found, String name, Class<T> type) {
        return type.cast(requireNonNull(found.get(name)));
    }

    private static FileInfo.Kind kindOf(int mode) {
        return switch (mode & TYPE_MASK) {
            case 0x8000 -> FileInfo.Kind.FILE;
            case 0x4000 -> FileInfo.Kind.DIRECTORY;
            case 0xA000 -> FileInfo.Kind.LINK;
            default -> FileInfo.Kind.OTHER;
        };
    }

    /** For systems other than Unix, which have no mode bits, accounts or inode numbers. Those get placeholders. */
    private static FileInfo portableStat(Path path, LinkOption... links) throws IOException {
        BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class, links);
        FileInfo.Kind special = found.isSymbolicLink() ? FileInfo.Kind.LINK : FileInfo.Kind.OTHER;
        FileInfo.Kind kind =
                found.isRegularFile() ? FileInfo.Kind.FILE : found.isDirectory() ? FileInfo.Kind.DIRECTORY : special;
        return new FileInfo(
                path,
                kind,
                found.size(),
                found.lastModifiedTime().toInstant(),
                found.lastAccessTime().toInstant(),
                0777,
                "",
                "",
                new FileInfo.Identity(0, path.hashCode()),
                1);
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // the listing's owner closes it
    public Listing list(Path directory) throws IOException {
        // The JDK opens the path like a file, which would wait for a writer if it were a pipe. With "/." appended, the
        // open fails at once unless the path is a directory.
        try {
            return new Entries(directory, Files.newDirectoryStream(directory.resolve(".")));
        } catch (AccessDeniedException refused) {
            // Appending "/." needs the search permission on the directory. A user who may only read it can still list
            // it by its plain path.
            if (!Files.isDirectory(directory)) {
                throw refused;
            }
            return new Entries(directory, Files.newDirectoryStream(directory));
        }
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // the listing's owner closes it
    public Listing list(Listing parent, Path entry) throws IOException {
        SecureDirectoryStream<Path> open = openDirectory(parent);
        return open == null
                ? Namespace.super.list(parent, entry)
                : new Entries(entry, open.newDirectoryStream(entry.getFileName(), NOFOLLOW_LINKS));
    }

    @Override
    public void deleteFile(Listing parent, Path entry) throws IOException {
        SecureDirectoryStream<Path> open = openDirectory(parent);
        if (open == null) {
            deleteFile(entry);
            return;
        }
        try {
            open.deleteFile(entry.getFileName());
        } catch (FileSystemException failure) {
            // The JDK reports EISDIR only as a text, which the locale may have translated. So if the text does not
            // match, the entry itself is checked.
            if (Errno.EISDIR.text().equals(failure.getReason()) || Files.isDirectory(entry, NOFOLLOW_LINKS)) {
                throw new HintIOException(Errno.EISDIR);
            }
            throw failure;
        }
    }

    @Override
    public void deleteDirectory(Listing parent, Path entry) throws IOException {
        SecureDirectoryStream<Path> open = openDirectory(parent);
        if (open == null) {
            deleteDirectory(entry);
        } else {
            open.deleteDirectory(entry.getFileName());
        }
    }

    /** The listing's open directory, or null on a system that cannot reach an entry relative to one. */
    private static @Nullable SecureDirectoryStream<Path> openDirectory(Listing listing) {
        return listing instanceof Entries entries && entries.stream instanceof SecureDirectoryStream<Path> open
                ? open
                : null;
    }

    private record Entries(Path directory, DirectoryStream<Path> stream, Iterator<Path> names) implements Listing {
        Entries(Path directory, DirectoryStream<Path> stream) {
            this(directory, stream, stream.iterator());
        }

        @Override
        public @Nullable Entry next() throws IOException {
            try {
                return names.hasNext()
                        ? new Entry(directory.resolve(names.next().getFileName()), null)
                        : null;
            } catch (DirectoryIteratorException failure) {
                throw requireNonNull(failure.getCause());
            }
        }

        @Override
        public boolean isAt(Path path) throws IOException {
            SecureDirectoryStream<Path> open = openDirectory(this);
            return open == null
                    || Objects.equals(
                            open.getFileAttributeView(BasicFileAttributeView.class)
                                    .readAttributes()
                                    .fileKey(),
                            Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
                                    .fileKey());
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }

    @Override
    public void createDirectory(Path directory, int permissions) throws IOException {
        Files.createDirectory(directory, Permissions.atCreation(permissions));
        if (permissions > 0777) {
            setPermissions(directory, stat(directory).permissions() | (permissions & 07000));
        }
    }

    @Override
    public void deleteFile(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            throw new HintIOException(Errno.EISDIR);
        }
        Files.delete(path);
    }

    @Override
    public void deleteDirectory(Path directory) throws IOException {
        if (stat(directory).kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(Errno.ENOTDIR);
        }
        Files.delete(directory);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        Files.createLink(link, existing);
    }

    @Override
    public void createSymbolicLink(Path link, Path target) throws IOException {
        Files.createSymbolicLink(link, target);
    }

    @Override
    public Optional<Path> readLink(Path path) throws IOException {
        try {
            return Optional.of(Files.readSymbolicLink(path));
        } catch (NotLinkException somethingElse) {
            return Optional.empty();
        }
    }

    @Override
    public void setPermissions(Path path, int permissions) throws IOException {
        if (UNIX) {
            Files.setAttribute(path, "unix:mode", permissions);
        }
    }

    @Override
    public void setTimes(Path path, Instant modified, Instant accessed) throws IOException {
        // The JDK opens the file to set its times, which would wait for a writer if it were a pipe.
        if (stat(path).kind() == FileInfo.Kind.OTHER) {
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
        requireNonNull(Files.getFileAttributeView(path, BasicFileAttributeView.class, NOFOLLOW_LINKS))
                .setTimes(FileTime.from(modified), FileTime.from(accessed), null);
        // Java 17 passes a time on as nanoseconds since 1970, and silently takes the nearest that fits.
        long second = modified.getEpochSecond();
        if ((second < 0 || second > TimeUnit.NANOSECONDS.toSeconds(Long.MAX_VALUE))
                && stat(path).modified().getEpochSecond() != second) {
            throw new HintIOException(
                    ErrorClass.UNSUPPORTED_OPERATION, "the time " + modified + " cannot be set through this JDK");
        }
    }

    @Override
    public List<String> attributeNames(Path path) throws IOException {
        return UNIX ? JdkAttributes.names(path, stat(path).kind()) : List.of();
    }

    @Override
    public byte[] getAttribute(Path path, String name) throws IOException {
        return JdkAttributes.get(path, name);
    }

    @Override
    public void setAttribute(Path path, String name, byte[] value) throws IOException {
        JdkAttributes.set(path, name, value);
    }

    @Override
    public void removeAttribute(Path path, String name) throws IOException {
        JdkAttributes.remove(path, name);
    }

    @Override
    public void setOwner(Path path, String owner, String group) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class, NOFOLLOW_LINKS);
        if (view != null) {
            UserPrincipalLookupService accounts = path.getFileSystem().getUserPrincipalLookupService();
            view.setGroup(accounts.lookupPrincipalByGroupName(group));
            view.setOwner(accounts.lookupPrincipalByName(owner));
        }
    }

    @Override
    public void checkWritable(Path path) throws IOException {
        path.getFileSystem().provider().checkAccess(path, AccessMode.WRITE);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        // An interrupt would close a FileChannel. This kind also syncs on the calling thread, but ignores interrupts.
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(directory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    @Override
    public Optional<Closeable> tryLock(Path file, int permissions) throws IOException {
        return JdkFileLock.tryLock(this, file, permissions);
    }

    @Override
    public void refresh(Path path, Doubt doubt) {
        KernelNameCache.refresh(path, doubt);
    }
}
