package io.hintio.bench.everyday;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * What a user would write in place of partner copies: each file and its copy on a second device are synced and renamed,
 * and a read computes a checksum.
 */
final class MirrorWay extends NioWay {
    MirrorWay() {
        super(UnaryOperator.identity());
    }

    /** Every file lies one directory below its device. */
    static Path nameOnDevice(Path file) {
        return file.subpath(file.getNameCount() - 2, file.getNameCount());
    }

    static Path copyOf(Path file) {
        return file.resolveSibling("../../" + Everyday.PARTNER)
                .resolve(nameOnDevice(file))
                .normalize();
    }

    @Override
    public void write(List<Path> files, long bytesEach) throws IOException {
        for (Path file : files) {
            Path copy = copyOf(file);
            Files.createDirectories(copy.resolve("..").normalize());
            super.write(List.of(temporary(file)), bytesEach);
            Files.copy(temporary(file), temporary(copy));
            publish(copy);
            publish(file);
        }
    }

    @Override
    InputStream open(Path file) throws IOException {
        return new CheckedInputStream(super.open(file), new CRC32C());
    }

    static void publish(Path file) throws IOException {
        sync(temporary(file));
        Files.move(temporary(file), file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.resolveSibling("."));
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    static Path temporary(Path file) {
        return Path.of(file + ".new");
    }
}
