package io.hintio.provider.internal;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.core.Errno;
import io.hintio.core.Info;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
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
        OpenOptions parsed = new OpenOptions(path.fileSystem().info, options, attributes);
        try {
            return new ProviderFileChannel(ChannelFile.open(path, parsed), true);
        } catch (IOException failure) {
            rethrowUnlessDirectoryToRead(failure, parsed);
            return JdkCalls.openDirectory(path);
        }
    }

    static InputStream inputStream(ProviderPath path, OpenOption... given) throws IOException {
        List<OpenOption> options = List.of(given);
        if (options.contains(WRITE) || options.contains(APPEND)) {
            throw new UnsupportedOperationException("an input stream takes neither WRITE nor APPEND");
        }
        Info hints = path.fileSystem().info;
        OpenOptions parsed = new OpenOptions(hints, options);
        try {
            ChannelFile file = ChannelFile.open(path, parsed);
            if (file.isKeptOpen() && Callers.copiesToOtherProvider()) {
                // A kept descriptor may hold an older file, and a move would then delete the newer one.
                file.close();
                file = ChannelFile.open(path, new OpenOptions(hints.with("hintio_keep_open", "0"), options));
            }
            FileChannel channel = new ProviderFileChannel(file, false);
            return Channels.newInputStream(file.isPipe() ? new Unseekable(channel) : channel);
        } catch (IOException failure) {
            rethrowUnlessDirectoryToRead(failure, parsed);
            return JdkCalls.streamOnDirectory(path);
        }
    }

    static OutputStream outputStream(ProviderPath path, OpenOption... given) throws IOException {
        List<OpenOption> options = new ArrayList<>();
        boolean onlyHints = true;
        for (OpenOption option : given) {
            if (option.equals(READ)) {
                throw new IllegalArgumentException("an output stream does not take READ");
            }
            onlyHints &= option instanceof OpenOptions.Hints;
            options.add(option);
        }
        if (onlyHints) {
            options.add(CREATE);
            options.add(TRUNCATE_EXISTING);
        }
        options.add(WRITE);
        return new Output(ChannelFile.open(path, new OpenOptions(path.fileSystem().info, options)));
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

    private static void rethrowUnlessDirectoryToRead(IOException failure, OpenOptions options) throws IOException {
        if (options.writable || !JdkExceptions.is(failure, Errno.EISDIR)) {
            throw failure;
        }
    }

    /** Hides a pipe's position from the JDK's stream, which would ask for it in order to skip or to read all bytes. */
    private record Unseekable(ReadableByteChannel pipe) implements ReadableByteChannel {
        @Override
        public int read(ByteBuffer target) throws IOException {
            return pipe.read(target);
        }

        @Override
        public boolean isOpen() {
            return pipe.isOpen();
        }

        @Override
        public void close() throws IOException {
            pipe.close();
        }
    }

    /** The JDK's stream over a channel would ignore a flush, but this file may gather its writes. */
    private static final class Output extends OutputStream {
        private final ChannelFile file;

        // Guarded by this.
        private long written;

        Output(ChannelFile file) {
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer source = ByteBuffer.wrap(bytes, offset, length);
            while (source.hasRemaining()) {
                file.requireOpen();
                written += file.write(written, source);
            }
        }

        @Override
        public void flush() throws IOException {
            file.flush();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
