package io.hintio.hadoop;

import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The reads and writes of a differential test against {@code LocalFileSystem}, and damage behind its back. Each opens
 * and closes its stream, since what an unfinished file shows is a listed difference.
 */
final class SummedCalls {
    private final Random random;
    private final Twin stock;

    SummedCalls(Random random, Twin stock) {
        this.random = random;
        this.stock = stock;
    }

    /** Gives null if the call that it drew does not fit the name. */
    RandomCalls.Step next(String name, FsPermission permission) throws IOException {
        Path path = stock.root.resolve(name);
        int size = Files.isRegularFile(path) ? (int) Files.size(path) : 0;
        int offset = random.nextInt(size + 1);
        int length = random.nextInt(size - offset + 1);
        boolean flag = random.nextBoolean();
        int way = random.nextInt(4);
        String range = " " + offset + "+" + length + " " + name;
        return switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> write(name, flag ? permission : null, way);
            case 4, 5 -> reading("read all " + name, name, way, in -> in.readAllBytes());
            case 6 ->
                reading("seek and read" + range, name, way, in -> {
                    in.seek(length == 0 ? 0 : offset);
                    return in.readNBytes(length);
                });
            case 7 ->
                reading("read fully" + range, name, way, in -> {
                    byte[] bytes = new byte[length];
                    in.readFully(offset, bytes);
                    return bytes;
                });
            case 8 -> length == 0 ? null : reading("vectored" + range, name, way, in -> vectored(in, offset, length));
            case 9 ->
                new RandomCalls.Step("verify " + (way != 0) + ", write " + (way != 1), side -> {
                    side.fs.setVerifyChecksum(way != 0);
                    side.fs.setWriteChecksum(way != 1);
                    return "";
                });
            default -> offset == size ? null : damage(name, offset);
        };
    }

    private RandomCalls.Step write(String name, FsPermission permission, int way) {
        int length = random.nextInt(4) == 0 ? 512 * random.nextInt(4) : random.nextInt(1 << random.nextInt(16));
        byte[] bytes = Fixtures.randomBytes(length, length);
        int cut = random.nextInt(length + 1);
        boolean overwrite = random.nextBoolean();
        return new RandomCalls.Step("write " + length + " " + overwrite + " " + permission + " " + name, side -> {
            try (FSDataOutputStream out =
                    side.fs.create(side.path(name, way), permission, overwrite, 4096, (short) 1, 1 << 20, null)) {
                out.write(bytes, 0, cut);
                out.hflush();
                out.write(bytes, cut, length - cut);
                return out.getPos();
            }
        });
    }

    private interface Read {
        byte[] from(FSDataInputStream in) throws IOException;
    }

    private static RandomCalls.Step reading(String text, String name, int way, Read read) {
        return new RandomCalls.Step(text, side -> {
            try (FSDataInputStream in = side.fs.open(side.path(name, way))) {
                byte[] bytes = read.from(in);
                return bytes.length + " #" + Arrays.hashCode(bytes);
            }
        });
    }

    private static byte[] vectored(FSDataInputStream in, int offset, int length) throws IOException {
        FileRange range = FileRange.createFileRange(offset, length);
        in.readVectored(List.of(range), ByteBuffer::allocate);
        byte[] bytes = new byte[length];
        // Stock's exception is an unchecked one if the file is longer than its sums.
        return range.getData()
                .thenApply(buffer -> buffer.get(bytes))
                .handle((read, refusal) -> refusal == null ? bytes : new byte[0])
                .join();
    }

    private static RandomCalls.Step damage(String name, int offset) {
        return new RandomCalls.Step("damage " + offset + " " + name, side -> {
            byte[] bytes = Files.readAllBytes(side.root.resolve(name));
            bytes[offset] ^= 1;
            return Files.write(side.root.resolve(name), bytes) != null;
        });
    }
}
