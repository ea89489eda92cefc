package io.hintio.spi;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A driver's calls about names. Each method may block: hintio calls it on a thread of the mount that holds the path.
 * Paths are absolute. A failure is an {@link IOException} or a {@code HintIOException} with the errno. No method
 * follows a link in the path's last component, unless it says so.
 */
public interface Namespace {
    /** What the name itself is. */
    FileInfo stat(Path path) throws IOException;

    /** What the name leads to. Follows links. */
    default FileInfo statTarget(Path path) throws IOException {
        Path target = path;
        for (int linksLeft = 40; linksLeft > 0; linksLeft--) {
            FileInfo found = stat(target);
            if (found.kind() != FileInfo.Kind.LINK) {
                return found;
            }
            target = readLink(target).map(target::resolveSibling).orElse(target);
        }
        throw new HintIOException(Errno.ELOOP);
    }

    /** Starts to read a directory's entries. Follows a link. */
    Listing list(Path directory) throws IOException;

    /**
     * Starts to read an entry of a directory that is being listed. It fails with {@code ELOOP} or {@code ENOTDIR} if
     * the entry is no directory. This and the other two methods that take a listing should reach the entry through the
     * open directory, so that a link which appears in the path meanwhile cannot lead them elsewhere.
     */
    default Listing list(Listing parent, Path entry) throws IOException {
        if (stat(entry).kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(Errno.ENOTDIR);
        }
        return list(entry);
    }

    /** As {@link #deleteFile(Path)}, for an entry of a directory that is being listed. */
    default void deleteFile(Listing parent, Path entry) throws IOException {
        deleteFile(entry);
    }

    /** As {@link #deleteDirectory(Path)}, for an entry of a directory that is being listed. */
    default void deleteDirectory(Listing parent, Path entry) throws IOException {
        deleteDirectory(entry);
    }

    /** Makes one directory, with these permissions less the umask. Fails with {@code EEXIST} if the name is taken. */
    void createDirectory(Path directory, int permissions) throws IOException;

    /** Removes a name. A directory fails with {@code EISDIR}. */
    void deleteFile(Path path) throws IOException;

    /** Removes an empty directory. Anything else fails with {@code ENOTDIR}. */
    void deleteDirectory(Path directory) throws IOException;

    /** Renames atomically, replacing the target. */
    void rename(Path from, Path to) throws IOException;

    /**
     * Renames if the target's name is free, in one step that the storage decides for all hosts.
     *
     * @return false if the storage has no such step, and nothing was done; hintio then uses {@link #createLink}
     */
    default boolean renameIfAbsent(Path from, Path to) throws IOException {
        return false;
    }

    /** Gives a file a further name. Fails with {@code EEXIST} if that is taken. */
    void createLink(Path link, Path existing) throws IOException;

    /** Makes a symbolic link. The target is stored as it is given, and may be relative. */
    void createSymbolicLink(Path link, Path target) throws IOException;

    /** A symbolic link's target as it is stored, or nothing if the name leads to something else. */
    Optional<Path> readLink(Path path) throws IOException;

    /** Sets the mode bits. Follows a link. */
    void setPermissions(Path path, int permissions) throws IOException;

    /** Sets the times of the last change and the last read. */
    void setTimes(Path path, Instant modified, Instant accessed) throws IOException;

    /** Sets the group and then the owner, by the names that {@link #stat} gives. */
    void setOwner(Path path, String owner, String group) throws IOException;

    /** Fails with {@code EACCES} if this user may not write the file. Follows a link. */
    void checkWritable(Path path) throws IOException;

    /** As {@link DriverFile#layout}, for a regular file that is not open. */
    default Info layout(Path file) throws IOException {
        return Info.empty();
    }

    /** Makes a directory's entries durable. Follows a link. */
    void syncDirectory(Path directory) throws IOException;

    /**
     * Takes a POSIX lock on a whole file without waiting for it. The lock also excludes other callers in this process.
     * A missing file is made with exactly these permissions. hintio uses this only on the devices of {@code local:}.
     *
     * @return what frees the lock when it is closed, on any thread; nothing if someone else holds the lock
     */
    default Optional<Closeable> tryLock(Path file, int permissions) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Has this client ask its server about the path's last component again, whatever it remembers. It reports no
     * failure, since the call that follows will. Storage whose clients always agree needs nothing here.
     */
    default void refresh(Path path, Doubt doubt) {}

    /** Why a name is refreshed. Each reason includes those before it, and costs more. */
    enum Doubt {
        /** Another host may have deleted or replaced it. */
        MAY_HAVE_CHANGED,
        /** Another host may have created it. */
        MAY_EXIST,
        /** The caller expects it to be there, and fails if it is not. */
        SHOULD_EXIST,
        /** Another host has just created it or found it. */
        EXISTS
    }

    /** A directory's entries, without {@code .} and {@code ..}. One thread at a time reads it. */
    interface Listing extends Closeable {
        /** The next entry, or null after the last. */
        @Nullable
        Entry next() throws IOException;

        /** Whether the path leads to this very directory, with no link as its last component. True if that cannot be told. */
        default boolean isAt(Path path) throws IOException {
            return true;
        }
    }

    /**
     * One entry of a directory.
     *
     * @param path the directory's path followed by the entry's name
     * @param info the attributes if the listing came with them, which spares hintio a {@link #stat}
     */
    record Entry(Path path, @Nullable FileInfo info) {}
}
