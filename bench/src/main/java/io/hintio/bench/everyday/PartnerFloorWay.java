package io.hintio.bench.everyday;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;

/**
 * The least that partner copies must do beyond a {@link MirrorWay}. A write also leaves a synced seal with the file's
 * checksum. Before a read gives any byte, it looks for a tombstone, checks the whole file against the seal, and reads the
 * start of the copy.
 */
final class PartnerFloorWay extends NioWay {
    private final MirrorWay mirror = new MirrorWay();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);

    PartnerFloorWay() {
        super(UnaryOperator.identity());
    }

    @Override
    public void write(List<Path> files, long bytesEach) throws IOException {
        for (Path file : files) {
            mirror.write(List.of(file), bytesEach);
            Files.write(MirrorWay.temporary(sealOf(file)), checksumOf(file));
            MirrorWay.publish(sealOf(file));
        }
    }

    @Override
    InputStream open(Path file) throws IOException {
        if (Files.exists(Path.of(file + ".retired"))
                || !Arrays.equals(Files.readAllBytes(sealOf(file)), checksumOf(file))) {
            throw new IOException(file + " is deleted or damaged");
        }
        try (FileChannel copy = FileChannel.open(MirrorWay.copyOf(file))) {
            copy.read(buffer.clear().limit(Long.BYTES));
        }
        return super.open(file);
    }

    private byte[] checksumOf(Path file) throws IOException {
        CRC32C sum = new CRC32C();
        try (FileChannel in = FileChannel.open(file)) {
            while (in.read(buffer.clear()) > 0) {
                sum.update(buffer.flip());
            }
        }
        return ByteBuffer.allocate(Long.BYTES).putLong(sum.getValue()).array();
    }

    private static Path sealOf(Path file) {
        return Path.of(file + ".seal");
    }
}
