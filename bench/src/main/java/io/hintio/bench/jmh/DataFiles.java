package io.hintio.bench.jmh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;

/** The files that the benchmarks read, made on first use. */
public final class DataFiles {
    /** The system property that names the directory to measure in. */
    public static final String DIRECTORY = "bench.directory";

    public static final long BIG_BYTES = 1L << 30;

    private DataFiles() {}

    public static Path directory() throws IOException {
        return Files.createDirectories(
                Path.of(System.getProperty(DIRECTORY, "target/bench-data")).toAbsolutePath());
    }

    /** A file of 1 GiB that is in the page cache. */
    public static Path big(Path directory) throws IOException {
        return cached(directory.resolve("big.dat"), BIG_BYTES);
    }

    /** A file of random bytes, a multiple of 1 MiB long, that is on disk and in the page cache. */
    public static Path cached(Path path, long bytes) throws IOException {
        byte[] block = new byte[1 << 20];
        if (!Files.exists(path) || Files.size(path) != bytes) {
            SplittableRandom random = new SplittableRandom(1);
            try (var out = Files.newOutputStream(path)) {
                for (long written = 0; written < bytes; written += block.length) {
                    random.nextBytes(block);
                    out.write(block);
                }
            }
        }
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.force(true);
            ByteBuffer buffer = ByteBuffer.allocateDirect(block.length);
            for (long at = 0; at < bytes; at += block.length) {
                channel.read(buffer.clear(), at);
            }
        }
        return path;
    }

    /** A direct buffer that starts on a page. */
    static ByteBuffer aligned(int bytes) {
        return ByteBuffer.allocateDirect(bytes + 8192).alignedSlice(4096).slice(0, bytes);
    }
}
