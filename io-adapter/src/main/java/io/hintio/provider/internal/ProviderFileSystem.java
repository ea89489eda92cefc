package io.hintio.provider.internal;

import io.hintio.HintIO;
import io.hintio.core.Info;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Objects;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The default file system's names, reached through one {@link HintIO} with one set of hints. */
public final class ProviderFileSystem extends FileSystem {
    private static final FileSystem PLAIN = FileSystems.getDefault();

    /** Guarded by the class. */
    private static @Nullable ProviderFileSystem ofScheme;

    /**
     * A file that may sieve locks the range of each write, so a write would wait for a lock that the program itself has
     * taken elsewhere with {@code FileChannel.lock}.
     */
    private static final Info NO_SIEVING = Info.of("romio_ds_write", "disable");

    final HintIO io;

    /** The hints of every open. */
    final Info info;

    private final FileSystemProvider provider;

    /**
     * Holds the provider instance that the JDK has loaded. All file systems use it, because {@code Files.copy} and
     * {@code move} fall back to a generic copy unless both paths have the same instance.
     */
    private static final class Installed {
        static final FileSystemProvider PROVIDER = FileSystemProvider.installedProviders().stream()
                .filter(HintFileSystemProvider.class::isInstance)
                .findFirst()
                .orElseGet(HintFileSystemProvider::new);
        static final boolean FOUND = FileSystemProvider.installedProviders().contains(PROVIDER);
    }

    private ProviderFileSystem(FileSystemProvider provider, HintIO io, Info info) {
        this.provider = provider;
        this.io = io;
        this.info = NO_SIEVING.withAll(info);
    }

    static boolean isSchemeInstalled() {
        return Installed.FOUND;
    }

    public static ProviderFileSystem of(HintIO io, Info info) {
        return new ProviderFileSystem(Installed.PROVIDER, io, info);
    }

    /**
     * The file system that {@code hintio:} URIs name. Its {@link HintIO} starts here and not at the first call on a
     * file, because that call could be {@code Files.exists}, which would hide a failure to start.
     */
    static synchronized ProviderFileSystem ofScheme(FileSystemProvider provider) {
        if (ofScheme == null) {
            ofScheme = new ProviderFileSystem(provider, HintIO.create(), Info.empty());
        }
        return ofScheme;
    }

    public ProviderPath wrap(Path plain) {
        return new ProviderPath(this, plain);
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException("like the default file system, this one cannot be closed");
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return PLAIN.getSeparator();
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return StreamSupport.stream(PLAIN.getRootDirectories().spliterator(), false)
                .<Path>map(this::wrap)
                .toList();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return PLAIN.getFileStores();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return PLAIN.supportedFileAttributeViews();
    }

    @Override
    public Path getPath(String first, String... more) {
        return wrap(PLAIN.getPath(first, more));
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        PathMatcher plain = PLAIN.getPathMatcher(syntaxAndPattern);
        return path -> plain.matches(ProviderPath.unwrap(path));
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        return PLAIN.getUserPrincipalLookupService();
    }

    @Override
    public WatchService newWatchService() throws IOException {
        return new ProviderWatchService(this, PLAIN.newWatchService());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProviderFileSystem that && io.equals(that.io) && info.equals(that.info);
    }

    @Override
    public int hashCode() {
        return Objects.hash(io, info);
    }

    @Override
    public String toString() {
        return HintFileSystemProvider.SCHEME + ":///";
    }
}
