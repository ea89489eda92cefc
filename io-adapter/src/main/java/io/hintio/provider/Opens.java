package io.hintio.provider;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.core.Errno;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Opens channels and streams. As with the default provider, an interrupt closes a channel but not a stream. */
final class Opens {
    private Opens() {}

    static FileChannel fileChannel(
            ProviderPath path, Collection<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return channel(path, new OpenOptions(path.fileSystem().info, options, attributes), true);
    }

    static InputStream inputStream(ProviderPath path, OpenOption... given) throws IOException {
        List<OpenOption> options = List.of(given);
        if (options.contains(WRITE) || options.contains(APPEND)) {
            throw new UnsupportedOperationException("an input stream takes neither WRITE nor APPEND");
        }
        return Channels.newInputStream(channel(path, new OpenOptions(path.fileSystem().info, options), false));
    }

    static OutputStream outputStream(ProviderPath path, OpenOption... given) throws IOException {
        List<OpenOption> options = new ArrayList<>(List.of(given));
        if (options.contains(READ)) {
            throw new IllegalArgumentException("an output stream does not take READ");
        }
        if (options.stream().allMatch(OpenOptions.Hints.class::isInstance)) {
            options.addAll(List.of(CREATE, TRUNCATE_EXISTING));
        }
        options.add(WRITE);
        ChannelFile file = ChannelFile.open(path, new OpenOptions(path.fileSystem().info, options));
        return new FlushingStream(file);
    }

    static AsynchronousFileChannel asynchronousChannel(
            ProviderPath path,
            Collection<? extends OpenOption> given,
            @Nullable ExecutorService executor,
            FileAttribute<?>... attributes)
            throws IOException {
        if (given.contains(APPEND)) {
            throw new UnsupportedOperationException("an asynchronous channel does not take APPEND");
        }
        OpenOptions options = new OpenOptions(path.fileSystem().info, given, attributes);
        try {
            return new ProviderAsynchronousChannel(ChannelFile.open(path, options), executor);
        } catch (IOException failure) {
            rethrowUnlessDirectoryToRead(failure, options);
            return JdkCalls.openDirectory(path, executor);
        }
    }

    private static FileChannel channel(ProviderPath path, OpenOptions options, boolean interruptible)
            throws IOException {
        try {
            return new ProviderFileChannel(ChannelFile.open(path, options), interruptible);
        } catch (IOException failure) {
            rethrowUnlessDirectoryToRead(failure, options);
            return JdkCalls.openDirectory(path);
        }
    }

    private static void rethrowUnlessDirectoryToRead(IOException failure, OpenOptions options) throws IOException {
        if (options.writable || !JdkExceptions.is(failure, Errno.EISDIR)) {
            throw failure;
        }
    }

    /**
     * Passes a flush on to the channel. The JDK's stream over a channel ignores a flush, but this channel buffers its
     * writes.
     */
    private static final class FlushingStream extends FilterOutputStream {
        private final ChannelFile file;

        FlushingStream(ChannelFile file) {
            super(Channels.newOutputStream(new ProviderFileChannel(file, false)));
            this.file = file;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void flush() throws IOException {
            file.flush();
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
