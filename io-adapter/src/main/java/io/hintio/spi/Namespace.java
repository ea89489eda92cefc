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
 * A driver's calls about names: attributes, listings, renames, links and deletes. A driver supplies it through
 * {@link Backend#namespace}.
 *
 * <p>Each method may block, and several threads may call at once, but never an event loop. They may belong to the
 * application and be interrupted, which must not end a call. Paths are absolute and have no file system's prefix. A
 * method that fails throws an {@link IOException}, or a {@code HintIOException} with the errno. No method follows a
 * symbolic link in the path's last component, unless it says so.
 */
public interface Namespace extends ExtendedAttributes {
    /** Gives the attributes of the name itself, even if it is a link, as {@code lstat(2)} does. */
    FileInfo stat(Path path) throws IOException;

    /** Gives the attributes of the file that the name leads to after following links, as {@code stat(2)} does. */
    FileInfo statTarget(Path path) throws IOException;

    /** Opens a directory to read its entries, following a link. hintio closes the listing. */
    Listing list(Path directory) throws IOException;

    /**
     * Opens a subdirectory of a directory that is being listed. It fails with {@code ELOOP} or {@code ENOTDIR} if the
     * entry is not a directory.
     *
     * <p>If it can, a driver should override this and the other three methods that take a listing, and reach the entry
     * relative to the open parent, as {@code openat(2)} does. The defaults go by the entry's path. Another program
     * could then lead a walk or a delete out of its tree, by replacing a directory of that path with a link.
     *
     * @param entry the entry's full path, as the parent's listing gave it
     */
    default Listing list(Listing parent, Path entry) throws IOException {
        if (stat(entry).kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(Errno.ENOTDIR);
        }
        return list(entry);
    }

    /** As {@link #stat(Path)}, for an entry of a directory that is being listed. */
    default FileInfo stat(Listing parent, Path entry) throws IOException {
        return stat(entry);
    }

    /** As {@link #deleteFile(Path)}, for an entry of a directory that is being listed. */
    default void deleteFile(Listing parent, Path entry) throws IOException {
        deleteFile(entry);
    }

    /** As {@link #deleteDirectory(Path)}, for an entry of a directory that is being listed. */
    default void deleteDirectory(Listing parent, Path entry) throws IOException {
        deleteDirectory(entry);
    }

    /**
     * Makes every later call and open whose path starts with this one follow no link below it, but fail with
     * {@code ELOOP} or {@code ENOTDIR}. The directory's own path may hold links, which are followed only now.
     */
    default void refuseLinksBelow(Path directory) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Keeps the promise of {@link #refuseLinksBelow} for work that gives the kernel a path itself, such as a driver's
     * open. Where links are refused, the work gets another path to the same name, which no link in its directories can
     * redirect and which is valid only until it returns. The work must then not follow the name if that is a link.
     * Elsewhere it gets the path unchanged.
     */
    default <T> T reach(Path path, PathWork<T> work) throws IOException {
        return work.on(path);
    }

    /** A blocking call on a path. */
    @FunctionalInterface
    interface PathWork<T> {
        /** Makes the call. */
        T on(Path path) throws IOException;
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
     * Renames only if nothing has the new name, and otherwise fails with {@code EEXIST}. The storage must decide this
     * atomically for all hosts, as with {@code RENAME_NOREPLACE}.
     *
     * @return true if it renamed, or false if the storage has no such rename and nothing was done. hintio then uses
     *     {@link #createLink} and {@link #deleteFile(Path)}.
     */
    default boolean renameIfAbsent(Path from, Path to) throws IOException {
        return false;
    }

    /** Makes {@code link} a hard link to {@code existing}. Fails with {@code EEXIST} if the name is taken. */
    void createLink(Path link, Path existing) throws IOException;

    /** Makes a symbolic link. The target is stored as it is given, and may be relative. */
    void createSymbolicLink(Path link, Path target) throws IOException;

    /** Gives a symbolic link's target as it is stored, or empty if the name exists but is not a symbolic link. */
    Optional<Path> readLink(Path path) throws IOException;

    /** Sets the mode bits. Follows a link. */
    void setPermissions(Path path, int permissions) throws IOException;

    /** Sets the modification time and the access time. */
    void setTimes(Path path, Instant modified, Instant accessed) throws IOException;

    /**
     * Sets the owner and the group, which are named as in the result of {@link #stat(Path)}. The group is set first, since a
     * user may be allowed to change that but not the owner.
     */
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
     * Takes a POSIX lock on a whole file without waiting for it. Unlike a plain POSIX lock, it must also exclude other
     * callers in this process. If the file is missing, it is created with exactly these permissions, whatever the
     * umask. hintio uses this on the devices that hold {@code local:} files, and to tell whether the process that left
     * a temporary file has died.
     *
     * @return an object whose close, on any thread, releases the lock; or empty if someone else holds the lock
     */
    default Optional<Closeable> tryLock(Path file, int permissions) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Makes this host's client drop what it has cached about the path's last component and ask its server again. It
     * reports no failure, because the call that hintio makes next will. A driver whose clients are always coherent need
     * not override it.
     *
     * @param doubt what hintio suspects, which tells how much effort the refresh is worth
     */
    default void refresh(Path path, Doubt doubt) {}

    /**
     * Why hintio refreshes a name. A refresh for a later constant must also cover the earlier ones, and may make more
     * calls to the server.
     */
    enum Doubt {
        /** The client may have cached a file that another host has since deleted or replaced. */
        MAY_HAVE_CHANGED,
        /** The client may have cached that the name is missing, although another host has since created it. */
        MAY_EXIST,
        /** The caller expects the name to exist, and its call will fail if the client does not find it. */
        SHOULD_EXIST,
        /** The name is known to exist, because another host has just created or opened it. */
        EXISTS
    }

    /** A directory's entries, without {@code .} and {@code ..}. One thread at a time reads it. */
    interface Listing extends Closeable {
        /** The next entry, or null after the last. */
        @Nullable
        Entry next() throws IOException;

        /**
         * Whether the path still names the directory that this listing has open, and not another directory or a link.
         * hintio uses it to notice that a directory was moved or replaced. Returns true if the driver cannot tell.
         */
        default boolean isAt(Path path) throws IOException {
            return true;
        }
    }

    /**
     * One entry of a directory.
     *
     * @param path the directory's path followed by the entry's name
     * @param info the attributes if the listing came with them, which spares hintio a {@link #stat(Path)}
     */
    record Entry(Path path, @Nullable FileInfo info) {}
}
