package io.hintio.array;

import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.array.ElementType.INT;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.TRUNCATE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.internal.array.Shapes;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileArrayTest {
    /** Odd sizes, so that windows, domains and messages end inside elements. */
    private static final List<Info> HINTS = List.of(
            Info.empty(),
            Info.of("romio_cb_write", "enable", "romio_cb_read", "enable", "cb_buffer_size", "4099"),
            Info.of("romio_cb_write", "disable", "romio_cb_read", "disable", "ind_rd_buffer_size", "4099"),
            Info.of("romio_no_indep_rw", "true", "cb_config_list", "host1:1,host0:0,*:1"));

    private final FaultyDriver driver = FaultyDriver.over("nio");
    private final HintIO io = driver.builder().build();
    private Path path;

    @BeforeEach
    void name(@TempDir Path directory) {
        path = directory.resolve("array");
    }

    @AfterEach
    void close() {
        io.close();
    }

    @Test
    void anyDecompositionWritesRowMajorOrderAndAnyOtherReadsIt() throws IOException {
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        for (int round = 0; round < Effort.of(130, 5000); round++) {
            if (round % 5 == 4) {
                driver.on(DriverCall.Kind.READ, DriverCall.Kind.WRITE).shorten(101);
            }
            roundTrip(ElementType.ALL.get(round % ElementType.ALL.size()), random);
            driver.heal();
            driver.forgetCalls();
        }
    }

    private <A> void roundTrip(ElementType<A> type, SplittableRandom random) throws IOException {
        int dimensions = random.nextInt(1, 4);
        long[] shape = random.longs(dimensions, 1, (long) Math.pow(3000, 1.0 / dimensions))
                .toArray();
        ByteOrder order = random.nextBoolean() ? BIG_ENDIAN : LITTLE_ENDIAN;
        int offset = random.nextInt(20);
        byte[] whole = Values.random(type, (int) Shapes.elements(shape), random);
        boolean together = random.nextInt(4) > 0;
        Ranks writers = new Ranks(io, random.nextInt(2, 7), HINTS.get(random.nextInt(HINTS.size())));
        Ranks readers = new Ranks(io, random.nextInt(1, 5), HINTS.get(random.nextInt(HINTS.size() - 1)));
        IntFunction<ArrayPart> written = Values.decomposition(shape, writers.count(), random);
        IntFunction<ArrayPart> read = Values.decomposition(shape, readers.count(), random);
        String what = "seed " + Effort.SEED + ": " + type + Arrays.toString(shape) + ", " + writers + ", " + readers;

        writers.run(path, WRITE.and(CREATE, TRUNCATE), (rank, file) -> {
            FileArray<A> array = FileArray.at(file, offset, type, order, shape);
            ArrayPart part = written.apply(rank);
            A values = Values.of(type, part, whole, order);
            return together ? array.writeAll(part, values) : array.write(part, values);
        });
        List<A> found = readers.run(path, READ, (rank, file) -> {
            FileArray<A> array = FileArray.at(file, offset, type, order, shape);
            ArrayPart part = read.apply(rank);
            A values = Values.empty(type, part);
            return together ? array.readAll(part, values) : array.read(part, values);
        });

        byte[] stored = Files.readAllBytes(path);
        assertThat(Arrays.copyOfRange(stored, offset, stored.length)).as(what).isEqualTo(whole);
        for (int rank = 0; rank < readers.count(); rank++) {
            assertThat(found.get(rank)).as(what).isEqualTo(Values.of(type, read.apply(rank), whole, order));
        }
    }

    @Test
    void aPartInABufferOfEitherByteOrderIsMovedWithoutItsSurroundings() throws IOException {
        long[] shape = {5, 40};
        byte[] whole = Values.random(INT, 200, new SplittableRandom(Effort.SEED));
        for (ByteOrder fileOrder : List.of(BIG_ENDIAN, LITTLE_ENDIAN)) {
            List<ByteBuffer> found = new Ranks(io, 2).run(path, READ_WRITE.and(CREATE, TRUNCATE), (rank, file) -> {
                FileArray<int[]> array = FileArray.at(file, 0, INT, fileOrder, shape);
                ArrayPart box =
                        ArrayPart.block(shape, new int[] {1, 2}, rank).within(new long[] {9, 30}, new long[] {rank, 7});
                ArrayPart all = ArrayPart.whole(shape).withGhosts(0, 1);
                return array.writeAll(
                                box,
                                Fixtures.direct(Values.bytesOf(INT, box, whole).array()))
                        .then(array.readAll(all, Values.untouched(INT, all)));
            });

            assertThat(found)
                    .containsOnly(Values.bytesOf(INT, ArrayPart.whole(shape).withGhosts(0, 1), whole));
            assertThat(ByteBuffer.wrap(Files.readAllBytes(path))
                            .order(fileOrder)
                            .asIntBuffer())
                    .isEqualTo(ByteBuffer.wrap(whole).asIntBuffer());
        }
    }

    @Test
    void aSignallingNanKeepsItsBitsWhenItArrivesByteByByte() throws IOException {
        long bits = 0x7FF0_0000_0000_0123L;
        Files.write(path, ByteBuffer.allocate(8).putLong(bits).array());
        driver.on(DriverCall.Kind.READ).shorten(1);

        double[] values = io.withFile(
                        path,
                        READ,
                        file -> FileArray.at(file, 0, DOUBLE, BIG_ENDIAN).read(ArrayPart.whole(), new double[1]))
                .block();

        assertThat(Double.doubleToRawLongBits(values[0])).isEqualTo(bits);
    }

    @Test
    void aFileThatEndsInTheLastRanksPartFailsTheReadOnAll() throws IOException {
        Files.write(path, new byte[47]);
        long[] shape = {3, 4};

        for (int ranks : new int[] {1, 3}) {
            HintIOException failure = new Ranks(io, ranks).failure(path, READ, (rank, file) -> {
                ArrayPart part = ArrayPart.rows(shape, ranks, rank);
                return FileArray.at(file, 0, INT, BIG_ENDIAN, shape).readAll(part, new int[part.length()]);
            });

            assertThat(failure.errorClass()).isEqualTo(ErrorClass.END_OF_FILE);
            assertThat(failure).hasMessageContainingAll(path.toString(), "needs 48 bytes");
        }
        assertThat(Fixtures.failureOf(io.withFile(
                                path,
                                READ,
                                file -> FileArray.at(file, 0, INT, BIG_ENDIAN, shape)
                                        .read(ArrayPart.whole(shape), new int[12])))
                        .errorClass())
                .isEqualTo(ErrorClass.END_OF_FILE);
    }

    @Test
    void oneRanksWrongArrayOrPartFailsAll() {
        Ranks ranks = new Ranks(io, 2);
        long[] shape = {4};

        HintIOException tooShort = ranks.failure(
                path,
                WRITE.and(CREATE),
                (rank, file) -> FileArray.at(file, 0, INT, BIG_ENDIAN, shape)
                        .writeAll(ArrayPart.rows(shape, 2, rank), new int[2 - rank]));
        HintIOException otherShape = ranks.failure(
                path,
                WRITE.and(CREATE),
                (rank, file) -> FileArray.at(file, 0, INT, BIG_ENDIAN, shape)
                        .writeAll(ArrayPart.rows(new long[] {4 - rank}, 2, 0), new int[2]));

        assertThat(tooShort).hasMessageContaining("the part has 2 elements, but the int[] has 1");
        assertThat(otherShape).hasMessageContaining("the shape [3], but the array has [4]");
        assertThat(path).isEmptyFile();
    }

    @Test
    void ranksThatDescribeDifferentArraysWriteNothing() {
        long[] shape = {4};

        HintIOException failure = new Ranks(io, 2)
                .failure(
                        path,
                        WRITE.and(CREATE),
                        (rank, file) -> FileArray.at(file, 0, INT, rank == 0 ? BIG_ENDIAN : LITTLE_ENDIAN, shape)
                                .writeAll(ArrayPart.rows(shape, 2, rank), new int[2]));

        assertThat(failure.errorClass()).isEqualTo(ErrorClass.NOT_SAME);
        assertThat(failure).hasMessageContainingAll("BIG_ENDIAN", "LITTLE_ENDIAN");
        assertThat(path).isEmptyFile();
    }

    @Test
    void arraysThatFillMostOfTheMemoryNeedNoSecondCopy() {
        ChildJvm.of(Large.class)
                .options("-Xmx160m", "-Xmn16m", "-XX:+UseSerialGC", "-XX:MaxDirectMemorySize=40m")
                .args(path)
                .run()
                .succeeded();
    }

    /** Two ranks with 56 MiB each. */
    static final class Large {
        public static void main(String[] args) {
            long[] shape = {3584, 4096};
            Path path = Path.of(args[0]);
            List<ArrayPart> parts = IntStream.range(0, 2)
                    .mapToObj(rank -> ArrayPart.block(shape, new int[] {1, 2}, rank))
                    .toList();
            double[][] values = new double[2][parts.get(0).length()];
            IntStream.range(0, 2).forEach(rank -> Arrays.setAll(values[rank], element -> 2.0 * element + rank));
            try (HintIO io = HintIO.create()) {
                Ranks ranks = new Ranks(io, 2);
                ranks.run(
                        path,
                        WRITE.and(CREATE),
                        (rank, file) -> Npy.write(file, DOUBLE, parts.get(rank), values[rank]));
                ranks.run(
                        path,
                        READ,
                        (rank, file) -> Npy.open(file, DOUBLE)
                                .flatMap(array -> array.readAll(parts.get(rank), values[1 - rank])));
            }
            for (int element = 0; element < values[0].length; element++) {
                if (values[0][element] != 2.0 * element + 1 || values[1][element] != 2.0 * element) {
                    throw new AssertionError("element " + element + " is wrong");
                }
            }
        }
    }
}
