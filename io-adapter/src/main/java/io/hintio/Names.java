package io.hintio;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.names.NameRequest;
import io.hintio.internal.names.Presence;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calls of a {@link HintIO} that work on names and directories, such as stat, list, rename and mkdir. None blocks.
 * A program that blocks anyway can wait for one with {@link HintIO#await}.
 *
 * <ul>
 *   <li><b>Work starts</b> at subscription, and a second subscription makes the call again.
 *   <li><b>Signals</b> come on an event loop, as {@link HintIO} describes. An error is a {@link HintIOException}.
 *   <li><b>Cancel</b> withdraws the calls that are still queued. A call that the storage has begun takes effect.
 *   <li><b>A change is durable</b> only after {@link #syncDirectory(Path)}. No other call here syncs a directory.
 * </ul>
 *
 * <p>Each call takes a {@code String}, which may start with a file system's prefix such as {@code nfs:}, or a
 * {@code Path}. Only a {@code Path} can hold a name whose bytes are invalid in the JVM's locale, so pass on the paths
 * that a listing gives, and not their text. A {@code Path} has a prefix only on storage that the kernel has not
 * mounted. There the prefix is its first component, as in {@code Path.of("cephfs:/dir/file")}, both in arguments and in
 * results.
 */
public abstract sealed class Names permits HintIO {
    private static final int ANYONE = 0777;

    Names() {}

    /** Gives the attributes of a file or directory. If the name is a symbolic link, they are those of its target. */
    public final Mono<FileInfo> stat(Path path) {
        return call("stat", FileName.of(path), Router::stat);
    }

    /** As {@link #stat(Path)}. */
    public final Mono<FileInfo> stat(String path) {
        return call("stat", FileName.of(path), Router::stat);
    }

    /** As {@link #stat(Path)}, but if the name is a symbolic link, the attributes are those of the link itself. */
    public final Mono<FileInfo> lstat(Path path) {
        return call("stat", FileName.of(path), Router::lstat);
    }

    /** As {@link #lstat(Path)}. */
    public final Mono<FileInfo> lstat(String path) {
        return call("stat", FileName.of(path), Router::lstat);
    }

    /**
     * Emits a directory's entries, in no set order, each with the attributes that {@link #lstat(Path)} would give. An
     * entry that is deleted during the listing is left out. The listing reads only a bounded number of entries ahead of
     * the subscriber's demand, so a large directory needs no more memory than a small one.
     */
    public final Flux<FileInfo> list(Path directory) {
        return stream("list", FileName.of(directory), Router::list);
    }

    /** As {@link #list(Path)}. */
    public final Flux<FileInfo> list(String directory) {
        return stream("list", FileName.of(directory), Router::list);
    }

    /**
     * Emits the paths of a directory's entries, in no set order. This is cheaper than {@link #list(Path)}, which has to
     * fetch the attributes of each entry.
     */
    public final Flux<Path> names(Path directory) {
        return stream("list", FileName.of(directory), Router::names);
    }

    /** As {@link #names(Path)}. */
    public final Flux<Path> names(String directory) {
        return stream("list", FileName.of(directory), Router::names);
    }

    /**
     * As {@link #list(Path)}, for everything below the directory. A directory comes before its entries. The given name
     * may be a link, but no link below it is followed.
     */
    public final Flux<FileInfo> walk(Path directory) {
        return stream("walk", FileName.of(directory), (router, request) -> router.walk(request, null));
    }

    /** As {@link #walk(Path)}. */
    public final Flux<FileInfo> walk(String directory) {
        return stream("walk", FileName.of(directory), (router, request) -> router.walk(request, null));
    }

    /**
     * As {@link #walk(Path)}, but a failure below the given directory does not end the walk.
     *
     * @param skipped is called on the event loop for each entry or subdirectory that cannot be read
     */
    public final Flux<FileInfo> walk(Path directory, Consumer<? super HintIOException> skipped) {
        return stream("walk", FileName.of(directory), (router, request) -> router.walk(request, skipped));
    }

    /** As {@link #walk(Path, Consumer)}. */
    public final Flux<FileInfo> walk(String directory, Consumer<? super HintIOException> skipped) {
        return stream("walk", FileName.of(directory), (router, request) -> router.walk(request, skipped));
    }

    /**
     * Makes one directory, and fails with {@code FILE_EXISTS} if anything has that name already.
     *
     * @param permissions the mode bits, from 0 to 07777. The umask is taken off them.
     */
    public final Mono<Void> createDirectory(Path directory, int permissions) {
        return call(
                "create the directory",
                FileName.of(directory),
                (router, request) -> router.createDirectory(request, permissions));
    }

    /** As {@link #createDirectory(Path, int)}. */
    public final Mono<Void> createDirectory(String directory, int permissions) {
        return call(
                "create the directory",
                FileName.of(directory),
                (router, request) -> router.createDirectory(request, permissions));
    }

    /** Makes a directory, and any that are missing above it. One that exists already is no error. */
    public final Mono<Void> createDirectories(Path directory) {
        return createDirectories(directory, ANYONE);
    }

    /** As {@link #createDirectories(Path)}. */
    public final Mono<Void> createDirectories(String directory) {
        return createDirectories(directory, ANYONE);
    }

    /**
     * As {@link #createDirectories(Path)}, with the permissions for the last directory of the path. The directories
     * above it get the default permissions, and a directory that exists already keeps its own.
     *
     * @param permissions the mode bits, from 0 to 07777. The umask is taken off them.
     */
    public final Mono<Void> createDirectories(Path directory, int permissions) {
        return call(
                "create the directory",
                FileName.of(directory),
                (router, request) -> router.createDirectories(request, permissions));
    }

    /** As {@link #createDirectories(Path, int)}. */
    public final Mono<Void> createDirectories(String directory, int permissions) {
        return call(
                "create the directory",
                FileName.of(directory),
                (router, request) -> router.createDirectories(request, permissions));
    }

    /** Renames atomically within one mount, replacing a file or an empty directory at the new name. */
    public final Mono<Void> rename(Path from, Path to) {
        return call("rename", FileName.of(from), (router, request) -> router.rename(request, FileName.of(to), false));
    }

    /** As {@link #rename(Path, Path)}. */
    public final Mono<Void> rename(String from, String to) {
        return call("rename", FileName.of(from), (router, request) -> router.rename(request, FileName.of(to), false));
    }

    /**
     * Renames only if nothing has the new name, and otherwise fails with {@code FILE_EXISTS}. If several hosts rename
     * to one name at once, exactly one succeeds.
     *
     * <p>Some storage, such as NFS, has no such rename. There hintio makes a hard link under the new name and then
     * removes the old name. A directory cannot have a hard link, so renaming one fails there with
     * {@code UNSUPPORTED_OPERATION}.
     */
    public final Mono<Void> renameIfAbsent(Path from, Path to) {
        return call("rename", FileName.of(from), (router, request) -> router.rename(request, FileName.of(to), true));
    }

    /** As {@link #renameIfAbsent(Path, Path)}. */
    public final Mono<Void> renameIfAbsent(String from, String to) {
        return call("rename", FileName.of(from), (router, request) -> router.rename(request, FileName.of(to), true));
    }

    /** Removes an empty directory. */
    public final Mono<Void> deleteDirectory(Path directory) {
        return call("delete", FileName.of(directory), Router::deleteDirectory);
    }

    /** As {@link #deleteDirectory(Path)}. */
    public final Mono<Void> deleteDirectory(String directory) {
        return call("delete", FileName.of(directory), Router::deleteDirectory);
    }

    /**
     * Removes a file, a link, or a directory with everything below it. It follows no symbolic link. If it meets a mount
     * point, it fails and leaves that storage alone. After a failure or a cancel, part of the tree may be gone.
     */
    public final Mono<Void> deleteTree(Path path) {
        return stream("delete", FileName.of(path), Router::deleteTree).then();
    }

    /** As {@link #deleteTree(Path)}. */
    public final Mono<Void> deleteTree(String path) {
        return stream("delete", FileName.of(path), Router::deleteTree).then();
    }

    /** Makes {@code link} a hard link to the file {@code existing}. Both must be on the same mount. */
    public final Mono<Void> createLink(Path link, Path existing) {
        return call("link", FileName.of(link), (router, request) -> router.createLink(request, FileName.of(existing)));
    }

    /** As {@link #createLink(Path, Path)}. */
    public final Mono<Void> createLink(String link, String existing) {
        return call("link", FileName.of(link), (router, request) -> router.createLink(request, FileName.of(existing)));
    }

    /** Makes a symbolic link. The target is stored as it is, may be relative, and need not exist. */
    public final Mono<Void> createSymbolicLink(Path link, Path target) {
        return call("link", FileName.of(link), (router, request) -> router.createSymbolicLink(request, target));
    }

    /** As {@link #createSymbolicLink(Path, Path)}. */
    public final Mono<Void> createSymbolicLink(String link, Path target) {
        return call("link", FileName.of(link), (router, request) -> router.createSymbolicLink(request, target));
    }

    /** A symbolic link's target, as it is stored. */
    public final Mono<Path> readLink(Path link) {
        return call("read the link", FileName.of(link), Router::readLink);
    }

    /** As {@link #readLink(Path)}. */
    public final Mono<Path> readLink(String link) {
        return call("read the link", FileName.of(link), Router::readLink);
    }

    /** Sets the mode bits, from 0 to 07777. If the name is a symbolic link, it sets those of the link's target. */
    public final Mono<Void> setPermissions(Path path, int permissions) {
        return call(
                "set the permissions of",
                FileName.of(path),
                (router, request) -> router.setPermissions(request, permissions));
    }

    /** As {@link #setPermissions(Path, int)}. */
    public final Mono<Void> setPermissions(String path, int permissions) {
        return call(
                "set the permissions of",
                FileName.of(path),
                (router, request) -> router.setPermissions(request, permissions));
    }

    /** Sets the modification time and the access time. If the name is a symbolic link, it sets the link's own. */
    public final Mono<Void> setTimes(Path path, Instant modified, Instant accessed) {
        return call(
                "set the times of",
                FileName.of(path),
                (router, request) -> router.setTimes(request, modified, accessed));
    }

    /** As {@link #setTimes(Path, Instant, Instant)}. */
    public final Mono<Void> setTimes(String path, Instant modified, Instant accessed) {
        return call(
                "set the times of",
                FileName.of(path),
                (router, request) -> router.setTimes(request, modified, accessed));
    }

    /** Sets the owner and the group, by name or by number. If the name is a symbolic link, it sets the link's own. */
    public final Mono<Void> setOwner(Path path, String owner, String group) {
        return call("set the owner of", FileName.of(path), (router, request) -> router.setOwner(request, owner, group));
    }

    /** As {@link #setOwner(Path, String, String)}. */
    public final Mono<Void> setOwner(String path, String owner, String group) {
        return call("set the owner of", FileName.of(path), (router, request) -> router.setOwner(request, owner, group));
    }

    /** As {@link #lstat(Path)}, together with the ACLs and the other extended attributes. */
    public final Mono<FileAttributes> attributes(Path path) {
        return call("read the attributes of", FileName.of(path), Router::attributes);
    }

    /** As {@link #attributes(Path)}. */
    public final Mono<FileAttributes> attributes(String path) {
        return call("read the attributes of", FileName.of(path), Router::attributes);
    }

    /**
     * Gives a name the owner, group, mode, ACLs and extended attributes of another file of the same kind, which may be
     * on any storage. It follows no link. Where this user or the storage cannot keep one of them, the mode or the ACL is
     * narrowed so that nobody gains access. If even that is refused, it fails with {@code ACCESS}.
     *
     * @return what could not be kept, as phrases for a message, such as {@code its group physics}
     */
    public final Mono<List<String>> setAccess(Path path, FileAttributes like) {
        return call("set the access to", FileName.of(path), (router, request) -> router.setAccess(request, like));
    }

    /** As {@link #setAccess(Path, FileAttributes)}. */
    public final Mono<List<String>> setAccess(String path, FileAttributes like) {
        return call("set the access to", FileName.of(path), (router, request) -> router.setAccess(request, like));
    }

    /**
     * Runs work that writes in mode {@code REPLACE} to a file, or to files below a directory that exists. First it
     * removes the temporary files that were left there by processes which were killed in such a call. It never removes
     * those of a process that still runs, on any host.
     *
     * <p>To tell the two apart, each call holds a lock on a hidden file in the directory, or beside the file, and removes
     * that file at its end. If the storage has no locks, the work runs all the same and nothing is removed.
     */
    public final <T> Mono<T> withCleanup(Path target, Mono<T> work) {
        return withCleanup(FileName.of(target), work);
    }

    /** As {@link #withCleanup(Path, Mono)}. */
    public final <T> Mono<T> withCleanup(String target, Mono<T> work) {
        return withCleanup(FileName.of(target), work);
    }

    private <T> Mono<T> withCleanup(FileName target, Mono<T> work) {
        return Mono.usingWhen(
                Mono.fromSupplier(Presence::new),
                presence -> call("clean up", target, (router, request) -> router.beginCleanup(request, presence))
                        // If something is wrong with the name, the work meets that too, and reports it in its own
                        // words.
                        .onErrorComplete()
                        .then(work),
                presence -> call("clean up", target, (router, request) -> presence.end())
                        .onErrorComplete());
    }

    /** Makes the changes to a directory's entries durable, so that new, renamed and deleted names survive a crash. */
    public final Mono<Void> syncDirectory(Path directory) {
        return call("sync", FileName.of(directory), Router::syncDirectory);
    }

    /** As {@link #syncDirectory(Path)}. */
    public final Mono<Void> syncDirectory(String directory) {
        return call("sync", FileName.of(directory), Router::syncDirectory);
    }

    /**
     * Makes this {@code HintIO} follow no symbolic link below a directory, until it is closed. That holds for every
     * call and open whose path starts with this one, even if another program puts a link in the way meanwhile. Such a
     * call fails with the errno {@code ELOOP} or {@code ENOTDIR}. Links can still be listed, read, made and deleted.
     *
     * <p>The given name may be a link, which is followed only now. It fails with {@code UNSUPPORTED_OPERATION} for a
     * {@code local:} name, and on mounted storage without hintio's native code.
     */
    public final Mono<Void> refuseLinksBelow(Path directory) {
        return call("refuse the links below", FileName.of(directory), Router::refuseLinksBelow);
    }

    /** As {@link #refuseLinksBelow(Path)}. */
    public final Mono<Void> refuseLinksBelow(String directory) {
        return call("refuse the links below", FileName.of(directory), Router::refuseLinksBelow);
    }

    /** Runs work with one result. {@code operation} and the name go into its errors. */
    abstract <T> Mono<T> call(String operation, FileName name, BiFunction<Router, NameRequest, Mono<T>> work);

    /** The same for work with many results. */
    abstract <T> Flux<T> stream(String operation, FileName name, BiFunction<Router, NameRequest, Flux<T>> work);
}
