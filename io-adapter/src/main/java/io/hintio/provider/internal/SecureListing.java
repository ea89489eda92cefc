package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A listing with calls that are relative to its directory, so that no link can redirect them. hintio's own calls take
 * whole paths, so these go to the JDK's stream on the same directory.
 */
final class SecureListing implements SecureDirectoryStream<Path> {
    private final ProviderPath directory;
    private final Listing entries;
    private final SecureDirectoryStream<Path> held;

    private SecureListing(ProviderPath directory, Listing entries, SecureDirectoryStream<Path> held) {
        this.directory = directory;
        this.entries = entries;
        this.held = held;
    }

    /**
     * hintio goes first, since it notices a stalled mount and a stale name. The JDK's open cannot be left to the first
     * relative call, by which time a link may have taken the directory's place.
     */
    static DirectoryStream<Path> open(ProviderPath directory, Filter<? super Path> filter) throws IOException {
        Listing entries = Listing.open(directory, filter);
        try {
            SecureDirectoryStream<Path> held = JdkCalls.holdDirectory(directory);
            return held == null ? entries : new SecureListing(directory, entries, held);
        } catch (IOException | RuntimeException failure) {
            try (entries) {
                throw failure;
            }
        }
    }

    @Override
    public Iterator<Path> iterator() {
        return entries.iterator();
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // the result closes it
    public SecureDirectoryStream<Path> newDirectoryStream(Path path, LinkOption... options) throws IOException {
        ProviderPath child = resolve(path);
        SecureDirectoryStream<Path> opened = held.newDirectoryStream(plain(path), options);
        return new SecureListing(child, new Listing(child, opened, entry -> true), opened);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        Set<OpenOption> ofJdk = new HashSet<>(options);
        ofJdk.removeIf(OpenOptions.Hints.class::isInstance);
        BufferedChannels.emptyAll();
        return held.newByteChannel(plain(path), ofJdk, attributes);
    }

    @Override
    public void deleteFile(Path path) throws IOException {
        held.deleteFile(plain(path));
    }

    @Override
    public void deleteDirectory(Path path) throws IOException {
        held.deleteDirectory(plain(path));
    }

    @Override
    public void move(Path source, SecureDirectoryStream<Path> targetDirectory, Path target) throws IOException {
        if (!(requireNonNull(targetDirectory) instanceof SecureListing other)) {
            throw new ProviderMismatchException("the target's directory stream is not of hintio's provider");
        }
        BufferedChannels.flushBeforePublishing(resolve(source));
        held.move(plain(source), other.held, plain(target));
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(Class<V> type) {
        return RelativeView.of(type, held.getFileAttributeView(PosixFileAttributeView.class));
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        return RelativeView.of(type, held.getFileAttributeView(plain(path), PosixFileAttributeView.class, options));
    }

    @Override
    public void close() throws IOException {
        try (held) {
            entries.close();
        }
    }

    private ProviderPath resolve(Path path) {
        return directory.fileSystem().wrap(directory.plain().resolve(plain(path)));
    }

    private static Path plain(Path path) {
        return ProviderPath.of(path).plain();
    }
}
