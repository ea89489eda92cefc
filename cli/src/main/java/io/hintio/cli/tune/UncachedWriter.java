package io.hintio.cli.tune;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Fills a file so that the next read finds none of it in a cache. Otherwise tune would measure this host's memory. */
final class UncachedWriter {
    private static final int SMALLEST_CHUNK = 1 << 20;

    private final HintIO io;
    private final @Nullable HintIO otherClient;
    private @Nullable ByteBuffer chunk;
    private boolean refused;

    /**
     * For storage without a mount, {@code otherClient} is a second client, whose writes do not fill the cache of
     * {@code io}. For a mount it is null.
     */
    UncachedWriter(HintIO io, @Nullable HintIO otherClient) {
        this.io = io;
        this.otherClient = otherClient;
    }

    /** Whether a file had to be written through the cache, because the storage refuses {@code O_DIRECT}. */
    boolean wasRefused() {
        return refused;
    }

    /** Makes a new file of {@code bytes}, which is the length of {@code content}, with the layout of these hints. */
    void write(String name, Info hints, long bytes, Flux<ByteBuffer> content) {
        if (otherClient == null && !refused) {
            io.withFile(name, Mode.WRITE.and(Mode.CREATE), hints, file -> file.size())
                    .block();
            if (writeDirectly(io.resolve(name).blockOptional().orElseThrow(), bytes)) {
                return;
            }
            refused = true;
        }
        (otherClient == null ? io : otherClient)
                .withFile(
                        name,
                        Mode.WRITE.and(Mode.CREATE),
                        hints,
                        file -> file.write(content).then(file.sync()))
                .block();
    }

    /**
     * Writes the file with {@code O_DIRECT}, and returns false if that fails. It uses the JDK because hintio refuses
     * {@code direct_write} on FUSE, where a failure could cut off other hosts' bytes. No other host writes this file.
     */
    private boolean writeDirectly(Path path, long bytes) {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE, directOption())) {
            ByteBuffer block = alignedChunk(path);
            for (long at = 0; at < bytes; ) {
                at += channel.write(block.clear(), at);
            }
            channel.truncate(bytes);
            channel.force(true);
            return true;
        } catch (IOException
                | ReflectiveOperationException
                | UnsupportedOperationException
                | IllegalArgumentException e) {
            // If the storage itself has failed, the write through the cache reports that.
            return false;
        }
    }

    /** Looked up by name, because newer compilers warn when code names this class, and a warning fails the build. */
    private static OpenOption directOption() throws ReflectiveOperationException {
        Class<?> options = Class.forName("com.sun.nio.file.ExtendedOpenOption");
        return (OpenOption) options.getField("DIRECT").get(null);
    }

    /** The JDK wants the address and the length to be multiples of the block size, which is 4 MiB on CephFS. */
    private ByteBuffer alignedChunk(Path path) throws IOException {
        if (chunk == null) {
            int blockBytes = (int) Files.getFileStore(path).getBlockSize();
            int chunkBytes = Math.max(SMALLEST_CHUNK, blockBytes);
            chunk = ByteBuffer.allocateDirect(chunkBytes + blockBytes)
                    .alignedSlice(blockBytes)
                    .slice(0, chunkBytes);
            // Storage may compress or skip zeros.
            SplittableRandom random = new SplittableRandom(1);
            while (chunk.hasRemaining()) {
                chunk.putLong(random.nextLong());
            }
        }
        return chunk;
    }
}
