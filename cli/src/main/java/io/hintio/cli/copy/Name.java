package io.hintio.cli.copy;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A name in a tree, with the calls on it. It is normally passed to the library as a {@code Path}, which can hold any
 * bytes. If the tree was named with the prefix of a mounted file system, such as {@code nfs:}, it is passed as a
 * string, since only a string can carry that prefix.
 */
record Name(HintIO io, Path path, boolean prefixed) {
    static Mono<Name> of(HintIO io, String text) {
        return io.resolve(text).map(resolved -> {
            if (!resolved.isAbsolute()) {
                // On storage without a mount, the path has kept the prefix.
                return new Name(io, resolved, false);
            }
            Path path = Path.of(text);
            return new Name(io, path, !resolved.equals(path.toAbsolutePath()));
        });
    }

    Name resolve(String entry) {
        return at(path.resolve(entry));
    }

    /** The entry of this directory that has the same file name as the other entry. */
    Name entryLike(FileInfo other) {
        return at(path.resolve(other.path().getFileName()));
    }

    /** A name for this directory that is no link, so that calls which follow none reach the directory. */
    Name itself() {
        return resolve(".");
    }

    Name at(Path other) {
        return new Name(io, other, prefixed);
    }

    /** The same name as a full path from the root. */
    Mono<Name> fromRoot() {
        return prefixed ? Mono.just(this) : io.resolve(path).map(this::at);
    }

    Mono<FileInfo> stat() {
        return call(io::stat, io::stat);
    }

    Mono<FileInfo> lstat() {
        return call(io::lstat, io::lstat);
    }

    /** As {@link #lstat}, for a name that may be free. */
    Mono<Optional<FileInfo>> find() {
        return lstat().onErrorComplete(Errors.MISSING).singleOptional();
    }

    Mono<FileAttributes> attributes() {
        return call(io::attributes, io::attributes);
    }

    /** As {@link #find}, with the attributes. */
    Mono<Optional<FileAttributes>> findAttributes() {
        return attributes().onErrorComplete(Errors.MISSING).singleOptional();
    }

    Mono<List<String>> setAccess(FileAttributes like) {
        return call(name -> io.setAccess(name, like), name -> io.setAccess(name, like));
    }

    Mono<String> fileSystem() {
        return call(io::hints, io::hints).map(Hints::fileSystem);
    }

    Mono<Void> withCleanup(Mono<Void> work) {
        return call(name -> io.withCleanup(name, work), name -> io.withCleanup(name, work));
    }

    Flux<Path> names() {
        return stream(io::names, io::names);
    }

    Flux<FileInfo> list() {
        return stream(io::list, io::list);
    }

    /** Does nothing where the library cannot promise it. The copy then relies on looking at each entry first. */
    Mono<Void> refuseLinksBelow() {
        return call(io::refuseLinksBelow, io::refuseLinksBelow).onErrorComplete(Errors.UNSUPPORTED);
    }

    Mono<Void> createDirectories(int permissions) {
        return call(name -> io.createDirectories(name, permissions), name -> io.createDirectories(name, permissions));
    }

    Mono<Void> createDirectory(int permissions) {
        return call(name -> io.createDirectory(name, permissions), name -> io.createDirectory(name, permissions));
    }

    /** Frees the name, which has this entry. A directory that holds anything stays, and this fails. */
    Mono<Void> remove(FileInfo entry) {
        return entry.kind() == FileInfo.Kind.DIRECTORY
                ? call(io::deleteDirectory, io::deleteDirectory)
                : call(io::delete, io::delete);
    }

    /** Makes this a further name of a file in the same tree. */
    Mono<Void> createLink(Name existing) {
        return call(name -> io.createLink(name, existing.path), name -> io.createLink(name, existing.text()));
    }

    Mono<Path> readLink() {
        return call(io::readLink, io::readLink);
    }

    Mono<Void> createSymbolicLink(Path target) {
        return call(name -> io.createSymbolicLink(name, target), name -> io.createSymbolicLink(name, target));
    }

    Mono<Void> setPermissions(int permissions) {
        return call(name -> io.setPermissions(name, permissions), name -> io.setPermissions(name, permissions));
    }

    Mono<Void> setTimes(Instant modified, Instant accessed) {
        return call(name -> io.setTimes(name, modified, accessed), name -> io.setTimes(name, modified, accessed));
    }

    /** Blocks. */
    BlockingFile open(Modes mode, Info info) {
        return prefixed ? BlockingFile.open(io, text(), mode, info) : BlockingFile.open(io, path, mode, info);
    }

    /** As {@link #attributes}, but it blocks. */
    FileAttributes readAttributes() {
        return prefixed ? io.blocking().attributes(text()) : io.blocking().attributes(path);
    }

    /** A failure to copy this name. */
    HintIOException failure(ErrorClass errorClass, String reason) {
        return new HintIOException(errorClass, reason).during("copy", toString());
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private <T> Mono<T> call(Function<Path, Mono<T>> byPath, Function<String, Mono<T>> byText) {
        return prefixed ? Mono.fromSupplier(this::text).flatMap(byText) : byPath.apply(path);
    }

    private <T> Flux<T> stream(Function<Path, Flux<T>> byPath, Function<String, Publisher<T>> byText) {
        return prefixed ? Mono.fromSupplier(this::text).flatMapMany(byText) : byPath.apply(path);
    }

    private String text() {
        if (!isSpelled()) {
            throw failure(
                    ErrorClass.BAD_FILE,
                    "the locale cannot spell this name, which a prefix requires; change the locale or omit the prefix");
        }
        // Path drops the slash of a file system's root, as in "nfs:/".
        return path.getNameCount() == 1 && toString().endsWith(":") ? path + "/" : toString();
    }

    private boolean isSpelled() {
        try {
            return Path.of(toString()).equals(path);
        } catch (InvalidPathException unmappable) {
            return false;
        }
    }
}
