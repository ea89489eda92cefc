package io.hintio;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.names.NameRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calls of a {@link HintIO} that are about names and not bytes. None blocks.
 *
 * <p>Each starts its work when it is subscribed to, anew each time, and signals on an event loop as {@link HintIO}
 * describes. It fails with a {@link HintIOException}. A cancel withdraws the calls that still wait for their mount, but
 * one that the storage has begun takes effect. Only {@link #syncDirectory(Path)} syncs a directory.
 *
 * <p>Each takes a {@code String}, which may start with a file system's prefix, or a {@code Path}. Only a {@code
 * Path} can hold a name that the JVM's locale cannot spell, so pass on the paths that a listing gives. A {@code Path}
 * has a prefix only on storage without a mount. There the prefix is its first component, in arguments and in results.
 */
public abstract sealed class Names permits HintIO {
    private static final int ANYONE = 0777;

    Names() {}

    /** What the name leads to, after following links. */
    public final Mono<FileInfo> stat(Path path) {
        return call("stat", FileName.of(path), Router::stat);
    }

    /** As {@link #stat(Path)}. */
    public final Mono<FileInfo> stat(String path) {
        return call("stat", FileName.of(path), Router::stat);
    }

    /** What the name itself is, even if that is a link. */
    public final Mono<FileInfo> lstat(Path path) {
        return call("stat", FileName.of(path), Router::lstat);
    }

    /** As {@link #lstat(Path)}. */
    public final Mono<FileInfo> lstat(String path) {
        return call("stat", FileName.of(path), Router::lstat);
    }

    /**
     * A directory's entries, in no set order, each as {@link #lstat(Path)} gives it. An entry that vanishes meanwhile
     * is left out. Memory stays bounded however many there are.
     */
    public final Flux<FileInfo> list(Path directory) {
        return stream("list", FileName.of(directory), Router::list);
    }

    /** As {@link #list(Path)}. */
    public final Flux<FileInfo> list(String directory) {
        return stream("list", FileName.of(directory), Router::list);
    }

    /**
     * The paths of a directory's entries, in no set order. It spares the call for each entry that {@link #list(Path)}
     * makes.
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
     * As {@link #walk(Path)}, but an entry or a subdirectory that cannot be read is reported to the consumer, on the
     * event loop, and the walk goes on.
     */
    public final Flux<FileInfo> walk(Path directory, Consumer<? super HintIOException> skipped) {
        return stream("walk", FileName.of(directory), (router, request) -> router.walk(request, skipped));
    }

    /** As {@link #walk(Path, Consumer)}. */
    public final Flux<FileInfo> walk(String directory, Consumer<? super HintIOException> skipped) {
        return stream("walk", FileName.of(directory), (router, request) -> router.walk(request, skipped));
    }

    /** Makes one directory, with these mode bits less the umask. A name that is taken is {@code FILE_EXISTS}. */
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
     * As {@link #createDirectories(Path)}. If the directory itself is made, it gets these mode bits less the umask.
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
     * Renames only if the new name is free, and otherwise fails with {@code FILE_EXISTS}. Of several hosts that want
     * one name, exactly one succeeds. Where the storage has no such rename, a file is linked and then unlinked, and a
     * directory is refused with {@code UNSUPPORTED_OPERATION}.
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
     * Removes a file, a link, or a directory with everything below it. It follows no link, and fails where other
     * storage is mounted. After a failure or a cancel, part of the tree is gone.
     */
    public final Mono<Void> deleteTree(Path path) {
        return stream("delete", FileName.of(path), Router::deleteTree).then();
    }

    /** As {@link #deleteTree(Path)}. */
    public final Mono<Void> deleteTree(String path) {
        return stream("delete", FileName.of(path), Router::deleteTree).then();
    }

    /** Gives a file a further name on the same mount: a hard link. */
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

    /** Sets the mode bits, from 0 to 07777, of what the name leads to. */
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

    /** Sets the times of the last change and the last read. For a link, it sets the link's own. */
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

    /** Sets the owner and the group, by their names or numbers. For a link, it sets the link's own. */
    public final Mono<Void> setOwner(Path path, String owner, String group) {
        return call("set the owner of", FileName.of(path), (router, request) -> router.setOwner(request, owner, group));
    }

    /** As {@link #setOwner(Path, String, String)}. */
    public final Mono<Void> setOwner(String path, String owner, String group) {
        return call("set the owner of", FileName.of(path), (router, request) -> router.setOwner(request, owner, group));
    }

    /** Makes the changes to a directory's entries durable. */
    public final Mono<Void> syncDirectory(Path directory) {
        return call("sync", FileName.of(directory), Router::syncDirectory);
    }

    /** As {@link #syncDirectory(Path)}. */
    public final Mono<Void> syncDirectory(String directory) {
        return call("sync", FileName.of(directory), Router::syncDirectory);
    }

    /** Runs work with one result. {@code operation} and the name go into its errors. */
    abstract <T> Mono<T> call(String operation, FileName name, BiFunction<Router, NameRequest, Mono<T>> work);

    /** The same for work with many results. */
    abstract <T> Flux<T> stream(String operation, FileName name, BiFunction<Router, NameRequest, Flux<T>> work);
}
