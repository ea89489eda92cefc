package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.BlockingNames;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/**
 * A name of this provider. It holds the default file system's path and never that path's text, so a name that the JVM's
 * locale cannot spell stays intact.
 */
public record ProviderPath(ProviderFileSystem fileSystem, Path plain) implements Path {
    public static Path unwrap(Path path) {
        return path instanceof ProviderPath own ? own.plain() : path;
    }

    static ProviderPath of(Path path) {
        if (requireNonNull(path) instanceof ProviderPath own) {
            return own;
        }
        throw new ProviderMismatchException(path + " is no path of hintio's provider");
    }

    BlockingNames names() {
        return fileSystem.io.blocking();
    }

    @Override
    public FileSystem getFileSystem() {
        return fileSystem;
    }

    @Override
    public boolean isAbsolute() {
        return plain.isAbsolute();
    }

    @Override
    public @Nullable Path getRoot() {
        return wrapIfAny(plain.getRoot());
    }

    @Override
    public @Nullable Path getFileName() {
        return wrapIfAny(plain.getFileName());
    }

    @Override
    public @Nullable Path getParent() {
        return wrapIfAny(plain.getParent());
    }

    @Override
    public int getNameCount() {
        return plain.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return fileSystem.wrap(plain.getName(index));
    }

    @Override
    public Path subpath(int beginIndex, int endIndex) {
        return fileSystem.wrap(plain.subpath(beginIndex, endIndex));
    }

    @Override
    public boolean startsWith(Path other) {
        return requireNonNull(other) instanceof ProviderPath that && plain.startsWith(that.plain);
    }

    @Override
    public boolean endsWith(Path other) {
        return requireNonNull(other) instanceof ProviderPath that && plain.endsWith(that.plain);
    }

    @Override
    public Path normalize() {
        return fileSystem.wrap(plain.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return fileSystem.wrap(plain.resolve(of(other).plain));
    }

    @Override
    public Path resolve(String other) {
        return fileSystem.wrap(plain.resolve(other));
    }

    @Override
    public Path relativize(Path other) {
        return fileSystem.wrap(plain.relativize(of(other).plain));
    }

    /** Where the JDK does not know the scheme, only a {@code file} URI leads anywhere. */
    @Override
    public URI toUri() {
        return ProviderFileSystem.isSchemeInstalled() ? Uris.of(plain) : plain.toUri();
    }

    @Override
    public Path toAbsolutePath() {
        return fileSystem.wrap(plain.toAbsolutePath());
    }

    @Override
    public ProviderPath toRealPath(LinkOption... options) throws IOException {
        return fileSystem.wrap(plain.toRealPath(options));
    }

    /**
     * Returns the same file as a {@code File}. Other providers refuse this, but many libraries that take a path call
     * it.
     */
    @Override
    public File toFile() {
        return plain.toFile();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers)
            throws IOException {
        if (requireNonNull(watcher) instanceof ProviderWatchService own) {
            return own.wrap(plain.register(own.plain(), events, modifiers));
        }
        throw new ProviderMismatchException("the watch service is not from this path's file system");
    }

    @Override
    public int compareTo(Path other) {
        return plain.compareTo(((ProviderPath) other).plain);
    }

    // Written out, since linking a record's own equals and hashCode would slow a short program.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProviderPath that && plain.equals(that.plain) && fileSystem.equals(that.fileSystem);
    }

    @Override
    public int hashCode() {
        return plain.hashCode();
    }

    @Override
    public String toString() {
        return plain.toString();
    }

    private @Nullable Path wrapIfAny(@Nullable Path path) {
        return path == null ? null : fileSystem.wrap(path);
    }
}
