package io.hintio.cli.copy;

import io.hintio.BlockingFile;
import io.hintio.BlockingNames;
import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A name in a tree, with the calls on it. It is normally passed to the library as a {@code Path}, which can hold any
 * bytes. If the tree was named with the prefix of a mounted file system, such as {@code nfs:}, it is passed as a
 * string, since only a string can carry that prefix.
 */
record Name(HintIO io, Path path, boolean prefixed) {
    static Name of(HintIO io, String text) {
        Path resolved = io.blocking().resolve(text);
        if (!resolved.isAbsolute()) {
            // On storage without a mount, the path has kept the prefix.
            return new Name(io, resolved, false);
        }
        Path path = Prefixes.directory(io, text);
        return new Name(io, path, !resolved.equals(path.toAbsolutePath()));
    }

    Name resolve(String entry) {
        return at(path.resolve(entry));
    }

    /** The entry of this directory that has the same file name as the other entry. */
    Name entryLike(Path other) {
        return at(path.resolve(other.getFileName()));
    }

    /** A name for this directory that is no link, so that calls which follow none reach the directory. */
    Name itself() {
        return resolve(".");
    }

    Name at(Path other) {
        return new Name(io, other, prefixed);
    }

    /** The same name as a full path from the root. */
    Name fromRoot() {
        return prefixed ? this : at(calls().resolve(path));
    }

    FileInfo stat() {
        return prefixed ? calls().stat(text()) : calls().stat(path);
    }

    FileInfo lstat() {
        return prefixed ? calls().lstat(text()) : calls().lstat(path);
    }

    /** As {@link #lstat}, for a name that may be free. */
    Optional<FileInfo> find() {
        return Errors.unlessMissing(this::lstat);
    }

    FileAttributes attributes() {
        return prefixed ? calls().attributes(text()) : calls().attributes(path);
    }

    List<String> setAccess(FileAttributes like) {
        return prefixed ? calls().setAccess(text(), like) : calls().setAccess(path, like);
    }

    String fileSystem() {
        return (prefixed ? calls().hints(text(), Info.empty()) : calls().hints(path, Info.empty())).fileSystem();
    }

    /** Whether an open under these hints makes or uses a partner copy. */
    boolean hasPartnerCopy(Info hints) {
        return prefixed
                && calls().hints(text(), hints)
                        .get("hintio_partner_copy")
                        .filter(hint -> hint.status() == Hint.Status.APPLIED
                                && hint.value().equals("true"))
                        .isPresent();
    }

    <T> T withCleanup(Supplier<T> work) {
        return prefixed ? calls().withCleanup(text(), work) : calls().withCleanup(path, work);
    }

    DirectoryStream<Path> names() {
        return prefixed ? calls().names(text()) : calls().names(path);
    }

    void eachName(Consumer<Path> each) {
        try (DirectoryStream<Path> entries = names()) {
            entries.forEach(each);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void list(Consumer<FileInfo> each) {
        change(name -> calls().list(name, each), name -> calls().list(name, each));
    }

    /** Does nothing where the library cannot promise it. The copy then relies on looking at each entry first. */
    void refuseLinksBelow() {
        try {
            change(calls()::refuseLinksBelow, calls()::refuseLinksBelow);
        } catch (HintIOException failure) {
            if (failure.errorClass() != ErrorClass.UNSUPPORTED_OPERATION) {
                throw failure;
            }
        }
    }

    void createDirectories(int mode) {
        change(name -> calls().createDirectories(name, mode), name -> calls().createDirectories(name, mode));
    }

    void createDirectory(int mode) {
        change(name -> calls().createDirectory(name, mode), name -> calls().createDirectory(name, mode));
    }

    /** Frees the name, which has this entry. A directory that holds anything stays, and this fails. */
    void remove(FileInfo entry) {
        if (entry.kind() == FileInfo.Kind.DIRECTORY) {
            change(calls()::deleteDirectory, calls()::deleteDirectory);
        } else {
            change(calls()::delete, calls()::delete);
        }
    }

    /** Makes this a further name of a file in the same tree. */
    void createLink(Name existing) {
        change(name -> calls().createLink(name, existing.path), name -> calls().createLink(name, existing.text()));
    }

    Path readLink() {
        return prefixed ? calls().readLink(text()) : calls().readLink(path);
    }

    void createSymbolicLink(Path target) {
        change(name -> calls().createSymbolicLink(name, target), name -> calls().createSymbolicLink(name, target));
    }

    void setPermissions(int mode) {
        change(name -> calls().setPermissions(name, mode), name -> calls().setPermissions(name, mode));
    }

    void setTimes(Instant modified, Instant accessed) {
        change(name -> calls().setTimes(name, modified, accessed), name -> calls().setTimes(name, modified, accessed));
    }

    BlockingFile open(Modes mode, Info info) {
        return prefixed ? BlockingFile.open(io, text(), mode, info) : BlockingFile.open(io, path, mode, info);
    }

    /** A failure to copy this name. */
    HintIOException failure(ErrorClass errorClass, String reason) {
        return new HintIOException(errorClass, reason).during("copy", toString());
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private BlockingNames calls() {
        return io.blocking();
    }

    private void change(Consumer<Path> byPath, Consumer<String> byText) {
        if (prefixed) {
            byText.accept(text());
        } else {
            byPath.accept(path);
        }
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
