package io.hintio;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.FileName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calls of a {@link HintIO} that work on names and directories, such as stat, list, rename and mkdir. None blocks.
 * A program that blocks anyway has them in {@link BlockingNames}.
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
    Names() {}

    /** Gives the attributes of a file or directory. If the name is a symbolic link, they are those of its target. */
    public final Mono<FileInfo> stat(Path path) {
        return reactive().call(NameMethod.stat(FileName.of(path), true));
    }

    /** As {@link #stat(Path)}. */
    public final Mono<FileInfo> stat(String path) {
        return reactive().call(NameMethod.stat(FileName.of(path), true));
    }

    /** As {@link #stat(Path)}, but if the name is a symbolic link, the attributes are those of the link itself. */
    public final Mono<FileInfo> lstat(Path path) {
        return reactive().call(NameMethod.stat(FileName.of(path), false));
    }

    /** As {@link #lstat(Path)}. */
    public final Mono<FileInfo> lstat(String path) {
        return reactive().call(NameMethod.stat(FileName.of(path), false));
    }

    /**
     * Emits a directory's entries, in no set order, each with the attributes that {@link #lstat(Path)} would give. An
     * entry that is deleted during the listing is left out. The listing reads only a bounded number of entries ahead of
     * the subscriber's demand, so a large directory needs no more memory than a small one.
     */
    public final Flux<FileInfo> list(Path directory) {
        return reactive().entries(NameMethod.list(FileName.of(directory)));
    }

    /** As {@link #list(Path)}. */
    public final Flux<FileInfo> list(String directory) {
        return reactive().entries(NameMethod.list(FileName.of(directory)));
    }

    /**
     * Emits the paths of a directory's entries, in no set order. This is cheaper than {@link #list(Path)}, which has to
     * fetch the attributes of each entry.
     */
    public final Flux<Path> names(Path directory) {
        return reactive().entries(NameMethod.names(FileName.of(directory)));
    }

    /** As {@link #names(Path)}. */
    public final Flux<Path> names(String directory) {
        return reactive().entries(NameMethod.names(FileName.of(directory)));
    }

    /**
     * As {@link #list(Path)}, for everything below the directory. A directory comes before its entries. The given name
     * may be a link, but no link below it is followed.
     */
    public final Flux<FileInfo> walk(Path directory) {
        return reactive().entries(NameMethod.walk(FileName.of(directory), null));
    }

    /** As {@link #walk(Path)}. */
    public final Flux<FileInfo> walk(String directory) {
        return reactive().entries(NameMethod.walk(FileName.of(directory), null));
    }

    /**
     * As {@link #walk(Path)}, but a failure below the given directory does not end the walk.
     *
     * @param skipped is called on the event loop for each entry or subdirectory that cannot be read
     */
    public final Flux<FileInfo> walk(Path directory, Consumer<? super HintIOException> skipped) {
        return reactive().entries(NameMethod.walk(FileName.of(directory), skipped));
    }

    /** As {@link #walk(Path, Consumer)}. */
    public final Flux<FileInfo> walk(String directory, Consumer<? super HintIOException> skipped) {
        return reactive().entries(NameMethod.walk(FileName.of(directory), skipped));
    }

    /**
     * Makes one directory, and fails with {@code FILE_EXISTS} if anything has that name already.
     *
     * @param permissions the mode bits, from 0 to 07777. The umask is taken off them.
     */
    public final Mono<Void> createDirectory(Path directory, int permissions) {
        return reactive().call(NameMethod.createDirectory(FileName.of(directory), permissions));
    }

    /** As {@link #createDirectory(Path, int)}. */
    public final Mono<Void> createDirectory(String directory, int permissions) {
        return reactive().call(NameMethod.createDirectory(FileName.of(directory), permissions));
    }

    /** Makes a directory, and any that are missing above it. One that exists already is no error. */
    public final Mono<Void> createDirectories(Path directory) {
        return reactive().call(NameMethod.createDirectories(FileName.of(directory)));
    }

    /** As {@link #createDirectories(Path)}. */
    public final Mono<Void> createDirectories(String directory) {
        return reactive().call(NameMethod.createDirectories(FileName.of(directory)));
    }

    /**
     * As {@link #createDirectories(Path)}, with the permissions for the last directory of the path. The directories
     * above it get the default permissions, and a directory that exists already keeps its own.
     *
     * @param permissions the mode bits, from 0 to 07777. The umask is taken off them.
     */
    public final Mono<Void> createDirectories(Path directory, int permissions) {
        return reactive().call(NameMethod.createDirectories(FileName.of(directory), permissions));
    }

    /** As {@link #createDirectories(Path, int)}. */
    public final Mono<Void> createDirectories(String directory, int permissions) {
        return reactive().call(NameMethod.createDirectories(FileName.of(directory), permissions));
    }

    /** Renames atomically within one mount, replacing a file or an empty directory at the new name. */
    public final Mono<Void> rename(Path from, Path to) {
        return reactive().call(NameMethod.rename(FileName.of(from), FileName.of(to), false));
    }

    /** As {@link #rename(Path, Path)}. */
    public final Mono<Void> rename(String from, String to) {
        return reactive().call(NameMethod.rename(FileName.of(from), FileName.of(to), false));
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
        return reactive().call(NameMethod.rename(FileName.of(from), FileName.of(to), true));
    }

    /** As {@link #renameIfAbsent(Path, Path)}. */
    public final Mono<Void> renameIfAbsent(String from, String to) {
        return reactive().call(NameMethod.rename(FileName.of(from), FileName.of(to), true));
    }

    /** Removes an empty directory. */
    public final Mono<Void> deleteDirectory(Path directory) {
        return reactive().call(NameMethod.deleteDirectory(FileName.of(directory)));
    }

    /** As {@link #deleteDirectory(Path)}. */
    public final Mono<Void> deleteDirectory(String directory) {
        return reactive().call(NameMethod.deleteDirectory(FileName.of(directory)));
    }

    /**
     * Removes a file, a link, or a directory with everything below it. It follows no symbolic link. If it meets a mount
     * point, it fails and leaves that storage alone. After a failure or a cancel, part of the tree may be gone.
     */
    public final Mono<Void> deleteTree(Path path) {
        return reactive().entries(NameMethod.deleteTree(FileName.of(path))).then();
    }

    /** As {@link #deleteTree(Path)}. */
    public final Mono<Void> deleteTree(String path) {
        return reactive().entries(NameMethod.deleteTree(FileName.of(path))).then();
    }

    /** Makes {@code link} a hard link to the file {@code existing}. Both must be on the same mount. */
    public final Mono<Void> createLink(Path link, Path existing) {
        return reactive().call(NameMethod.createLink(FileName.of(link), FileName.of(existing)));
    }

    /** As {@link #createLink(Path, Path)}. */
    public final Mono<Void> createLink(String link, String existing) {
        return reactive().call(NameMethod.createLink(FileName.of(link), FileName.of(existing)));
    }

    /** Makes a symbolic link. The target is stored as it is, may be relative, and need not exist. */
    public final Mono<Void> createSymbolicLink(Path link, Path target) {
        return reactive().call(NameMethod.createSymbolicLink(FileName.of(link), target));
    }

    /** As {@link #createSymbolicLink(Path, Path)}. */
    public final Mono<Void> createSymbolicLink(String link, Path target) {
        return reactive().call(NameMethod.createSymbolicLink(FileName.of(link), target));
    }

    /** A symbolic link's target, as it is stored. */
    public final Mono<Path> readLink(Path link) {
        return reactive().call(NameMethod.readLink(FileName.of(link)));
    }

    /** As {@link #readLink(Path)}. */
    public final Mono<Path> readLink(String link) {
        return reactive().call(NameMethod.readLink(FileName.of(link)));
    }

    /** Sets the mode bits, from 0 to 07777. If the name is a symbolic link, it sets those of the link's target. */
    public final Mono<Void> setPermissions(Path path, int permissions) {
        return reactive().call(NameMethod.setPermissions(FileName.of(path), permissions));
    }

    /** As {@link #setPermissions(Path, int)}. */
    public final Mono<Void> setPermissions(String path, int permissions) {
        return reactive().call(NameMethod.setPermissions(FileName.of(path), permissions));
    }

    /** Sets the modification time and the access time. If the name is a symbolic link, it sets the link's own. */
    public final Mono<Void> setTimes(Path path, Instant modified, Instant accessed) {
        return reactive().call(NameMethod.setTimes(FileName.of(path), modified, accessed));
    }

    /** As {@link #setTimes(Path, Instant, Instant)}. */
    public final Mono<Void> setTimes(String path, Instant modified, Instant accessed) {
        return reactive().call(NameMethod.setTimes(FileName.of(path), modified, accessed));
    }

    /** Sets the owner and the group, by name or by number. If the name is a symbolic link, it sets the link's own. */
    public final Mono<Void> setOwner(Path path, String owner, String group) {
        return reactive().call(NameMethod.setOwner(FileName.of(path), owner, group));
    }

    /** As {@link #setOwner(Path, String, String)}. */
    public final Mono<Void> setOwner(String path, String owner, String group) {
        return reactive().call(NameMethod.setOwner(FileName.of(path), owner, group));
    }

    /** As {@link #lstat(Path)}, together with the ACLs and the other extended attributes. */
    public final Mono<FileAttributes> attributes(Path path) {
        return reactive().call(NameMethod.attributes(FileName.of(path)));
    }

    /** As {@link #attributes(Path)}. */
    public final Mono<FileAttributes> attributes(String path) {
        return reactive().call(NameMethod.attributes(FileName.of(path)));
    }

    /**
     * Gives a name the owner, group, mode, ACLs and extended attributes of another file of the same kind, which may be
     * on any storage. It follows no link. Where this user or the storage cannot keep one of them, the mode or the ACL is
     * narrowed so that nobody gains access. If even that is refused, it fails with {@code ACCESS}.
     *
     * @return what could not be kept, as phrases for a message, such as {@code its group physics}
     */
    public final Mono<List<String>> setAccess(Path path, FileAttributes like) {
        return reactive().call(NameMethod.setAccess(FileName.of(path), like));
    }

    /** As {@link #setAccess(Path, FileAttributes)}. */
    public final Mono<List<String>> setAccess(String path, FileAttributes like) {
        return reactive().call(NameMethod.setAccess(FileName.of(path), like));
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
        return reactive().withCleanup(FileName.of(target), work);
    }

    /** As {@link #withCleanup(Path, Mono)}. */
    public final <T> Mono<T> withCleanup(String target, Mono<T> work) {
        return reactive().withCleanup(FileName.of(target), work);
    }

    /** Makes the changes to a directory's entries durable, so that new, renamed and deleted names survive a crash. */
    public final Mono<Void> syncDirectory(Path directory) {
        return reactive().call(NameMethod.syncDirectory(FileName.of(directory)));
    }

    /** As {@link #syncDirectory(Path)}. */
    public final Mono<Void> syncDirectory(String directory) {
        return reactive().call(NameMethod.syncDirectory(FileName.of(directory)));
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
        return reactive().call(NameMethod.refuseLinksBelow(FileName.of(directory)));
    }

    /** As {@link #refuseLinksBelow(Path)}. */
    public final Mono<Void> refuseLinksBelow(String directory) {
        return reactive().call(NameMethod.refuseLinksBelow(FileName.of(directory)));
    }

    abstract Reactive reactive();
}
