package snippets;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.FileArray;
import io.hintio.array.Npy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArraysTest extends Page {
    @Test
    void twoRanksWriteAMatrixAndFourReadIt() throws Exception {
        onRanks(2, group -> {
// From arrays.md:
ArrayPart mine = ArrayPart.rows(new long[] {100_000, 512}, group.size(), group.rank());
double[] values = new double[mine.length()];    // this rank's rows, one after another

io.withFile(group, "/scratch/matrix.npy", WRITE.and(REPLACE),
        file -> Npy.write(file, ElementType.DOUBLE, mine, values)).block();
// End.
        });
        Path matrix = Path.of("matrix.npy");
        try (InputStream in = Files.newInputStream(matrix)) {
            assertThat(new String(in.readNBytes(128), UTF_8)).contains("NUMPY", "'<f8'", "(100000, 512)");
        }
        assertThat(matrix).hasSize(128 + 100_000L * 512 * 8);

        long[] shape = {6, 4};
        double[] indices = IntStream.range(0, 24).asDoubleStream().toArray();
        io.withFile(matrix, WRITE.and(REPLACE), file -> Npy.write(file, ElementType.DOUBLE, ArrayPart.whole(shape), indices))
                .block();
        onRanks(4, group -> {
// From arrays.md:
double[] values = io.withFile(group, "/scratch/matrix.npy", READ,
        file -> Npy.open(file, ElementType.DOUBLE).flatMap(array -> {
            ArrayPart mine = ArrayPart.block(array.shape(), ArrayPart.grid(group.size(), 2), group.rank());
            return array.readAll(mine, new double[mine.length()]);
        })).block();
// End.
            double first = group.rank() / 2 * 12 + group.rank() % 2 * 2;
            assertThat(values).containsExactly(first, first + 1, first + 4, first + 5, first + 8, first + 9);
        });
    }

    @Test
    void anArrayInAFileOfAnotherFormat() throws IOException {
        long headerBytes = 4, nz = 1, ny = 1, nx = 2;
        Files.write(Path.of("field"), ByteBuffer.allocate(12).putInt(0).putFloat(1.5f).putFloat(2.5f).array());
        ParallelFile file = io.open("field", READ).block();
// From arrays.md:
FileArray<float[]> field = FileArray.at(file, headerBytes, ElementType.FLOAT, ByteOrder.BIG_ENDIAN, nz, ny, nx);
// End.
        assertThat(field.read(ArrayPart.whole(field.shape()), new float[2]).block()).containsExactly(1.5f, 2.5f);
        file.close().block();
    }
}
