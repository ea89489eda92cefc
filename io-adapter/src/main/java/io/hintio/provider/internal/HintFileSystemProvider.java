package io.hintio.provider.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The provider of the scheme {@code hintio}. {@code Path.of(URI.create("hintio:///data/x"))} is the file {@code /data/x},
 * read and written through hintio under the site's hints. Options and exceptions are the default provider's.
 */
public final class HintFileSystemProvider extends FileSystemProvider {
    // The JDK makes one of these in every program that looks for any provider, as opening a zip file system does.
    // So it has no state, and its methods name only the JDK's types, which keeps the verifier from loading any other.

    static final String SCHEME = "hintio";

    /** For {@link java.util.ServiceLoader}. It starts nothing. */
    public HintFileSystemProvider() {}

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        Uris.requireRoot(uri);
        throw new FileSystemAlreadyExistsException(uri.toString());
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        Uris.requireRoot(uri);
        return getPath(uri).getFileSystem();
    }

    @Override
    public Path getPath(URI uri) {
        Path plain = Uris.toPlainPath(uri);
        return ProviderFileSystem.ofScheme(this).wrap(plain);
    }

    @Override
    public InputStream newInputStream(Path path, OpenOption... options) throws IOException {
        return Opens.inputStream(ProviderPath.of(path), options);
    }

    @Override
    public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
        return Opens.outputStream(ProviderPath.of(path), options);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return Opens.fileChannel(ProviderPath.of(path), options, attributes);
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path,
            Set<? extends OpenOption> options,
            @Nullable ExecutorService executor,
            FileAttribute<?>... attributes)
            throws IOException {
        return Opens.asynchronousChannel(ProviderPath.of(path), options, executor, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        return SecureListing.open(ProviderPath.of(directory), filter);
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        int given = PermissionBits.atCreation(attributes);
        int permissions = given != PermissionBits.NOT_GIVEN ? given : Callers.needsPrivateFile() ? 0700 : 0777;
        NameCalls.createDirectory(ProviderPath.of(directory), permissions);
    }

    @Override
    public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) throws IOException {
        if (attributes.length > 0) {
            throw new UnsupportedOperationException("a symbolic link takes no initial attributes");
        }
        NameCalls.createSymbolicLink(ProviderPath.of(link), ProviderPath.of(target));
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        NameCalls.createLink(ProviderPath.of(link), ProviderPath.of(existing));
    }

    @Override
    public Path readSymbolicLink(Path link) throws IOException {
        return NameCalls.readLink(ProviderPath.of(link));
    }

    @Override
    public void delete(Path path) throws IOException {
        NameCalls.delete(ProviderPath.of(path));
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        Copying.copy(ProviderPath.of(source), ProviderPath.of(target), options);
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        Moving.move(ProviderPath.of(source), ProviderPath.of(target), options);
    }

    @Override
    public boolean isSameFile(Path path, Path other) throws IOException {
        return NameCalls.isSameFile(ProviderPath.of(path), other);
    }

    @Override
    public boolean isHidden(Path path) throws IOException {
        return JdkCalls.isHidden(ProviderPath.of(path));
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return JdkCalls.fileStore(ProviderPath.of(path));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        if (modes.length == 0) {
            NameCalls.examine(ProviderPath.of(path), true);
        } else {
            JdkCalls.checkAccess(ProviderPath.of(path), modes);
        }
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        return AttributeView.of(ProviderPath.of(path), options).as(type);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return AttributeView.of(ProviderPath.of(path), options).read(type);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) throws IOException {
        return NamedAttributes.read(ProviderPath.of(path), attributes, options);
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) throws IOException {
        NamedAttributes.set(ProviderPath.of(path), attribute, value, options);
    }
}
