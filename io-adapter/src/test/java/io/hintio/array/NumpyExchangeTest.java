package io.hintio.array;

import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.array.Encoding;
import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exchanges files with the real NumPy. Element number i, in row-major order, holds {@code i * 7 - 50} in its type. */
class NumpyExchangeTest {
    private static final List<long[]> SHAPES =
            List.of(new long[] {}, new long[] {41}, new long[] {0, 3}, new long[] {37, 23}, new long[] {5, 1, 6, 7});

    private static final String PRELUDE = """
            import math, numpy
            def expected(dtype, shape):
                values = (numpy.arange(math.prod(shape)) * 7 - 50).reshape(shape)
                if dtype.kind == 'S':
                    return numpy.array(values.astype('i1')).view(dtype)
                return numpy.array(values * (1 - 2j) if dtype.kind == 'c' else values).astype(dtype)
            """;

    private final HintIO io = HintIO.create();

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        io.close();
    }

    @Test
    void numpyLoadsWhatRanksWrote() {
        List<String> checks = new ArrayList<>();
        for (ElementType<?> type : ElementType.ALL) {
            for (long[] shape : SHAPES) {
                for (ByteOrder order : List.of(LITTLE_ENDIAN, BIG_ENDIAN)) {
                    String name = checks.size() + ".npy";
                    write(directory.resolve(name), type, order, shape);
                    checks.add("check('%s', %s, %s)".formatted(name, dtype(type, order), Arrays.toString(shape)));
                }
            }
        }

        String out = numpy("""
                def check(name, dtype, shape):
                    found = numpy.load(name)
                    assert found.dtype == dtype and found.shape == tuple(shape), (name, found.dtype, found.shape)
                    assert numpy.array_equal(found, expected(dtype, shape)), (name, found)
                    assert found.size == 0 or numpy.load(name, mmap_mode='r').offset % 64 == 0, name
                    print(name)
                """ + String.join("\n", checks));

        assertThat(out).hasLineCount(checks.size());
    }

    private <A> void write(Path path, ElementType<A> type, ByteOrder order, long[] shape) {
        int ranks = shape.length == 0 ? 1 : 4;
        new Ranks(io, ranks).run(path, WRITE.and(REPLACE), (rank, file) -> {
            ArrayPart part = cyclic(shape, ranks, rank);
            A values = expected(type, part);
            return order == LITTLE_ENDIAN
                    ? Npy.write(file, type, part, values)
                    : Npy.create(file, type, order, shape).flatMap(array -> array.writeAll(part, values));
        });
    }

    @Test
    void ranksReadWhatNumpySavedInEitherByteOrderElementOrderAndEveryVersion() {
        List<String> saves = new ArrayList<>();
        List<Runnable> reads = new ArrayList<>();
        for (ElementType<?> type : ElementType.ALL) {
            for (long[] shape : SHAPES) {
                for (String elementOrder : List.of("C", "F")) {
                    int number = saves.size();
                    ByteOrder order = number % 4 < 2 ? LITTLE_ENDIAN : BIG_ENDIAN;
                    saves.add("save('%d.npy', %s, %s, '%s', %d)"
                            .formatted(
                                    number, dtype(type, order), Arrays.toString(shape), elementOrder, 1 + number % 3));
                    reads.add(() -> read(directory.resolve(number + ".npy"), type, shape));
                }
            }
        }

        numpy("""
                def save(name, dtype, shape, order, version):
                    with open(name, 'wb') as file:
                        numpy.lib.format.write_array(file, expected(dtype, shape).copy(order), (version, 0))
                """ + String.join("\n", saves));

        reads.forEach(Runnable::run);
    }

    private <A> void read(Path path, ElementType<A> type, long[] shape) {
        int ranks = shape.length == 0 ? 1 : 6;
        List<A> found = new Ranks(io, ranks)
                .run(
                        path,
                        READ,
                        (rank, file) -> Npy.open(file, type).flatMap(array -> {
                            ArrayPart part = cyclic(array.shape(), ranks, rank);
                            return array.readAll(part, Values.empty(type, part));
                        }));

        for (int rank = 0; rank < ranks; rank++) {
            assertThat(found.get(rank)).as("%s", path).isEqualTo(expected(type, cyclic(shape, ranks, rank)));
        }
    }

    @Test
    void aPartIsWrittenIntoAFortranArrayThatNumpySaved() {
        numpy("numpy.save('f.npy', numpy.zeros((3, 4), order='F'))");
        ArrayPart box = ArrayPart.box(new long[] {3, 4}, new long[] {1, 1}, new long[] {2, 3});

        io.withFile(
                        directory.resolve("f.npy"),
                        READ_WRITE,
                        file -> Npy.open(file, DOUBLE)
                                .flatMap(array -> array.write(box, new double[] {1, 2, 3, 4, 5, 6})))
                .block();

        assertThat(numpy("print(numpy.load('f.npy').astype(int).tolist())"))
                .isEqualTo("[[0, 0, 0, 0], [0, 1, 2, 3], [0, 4, 5, 6]]\n");
    }

    @Test
    void everySpellingOfATypeMeansWhatItMeansToNumpy() {
        List<String> spellings = numpy("""
                import warnings
                warnings.simplefilter('ignore')
                names = [name for name in numpy.sctypeDict if isinstance(name, str)] + ['c', 'a1', 'f08']
                for name in [order + name for name in names for order in ['', '<', '>', '=', '|']]:
                    try:
                        print(name, numpy.dtype(name).str[1:])
                    except TypeError:
                        print(name, 'refused')
                """).lines().toList();
        List<String> known = ElementType.ALL.stream().map(ElementType::code).toList();

        assertThat(spellings).contains("float32 f4", "<d f8", "? b1").allSatisfy(line -> {
            String[] words = line.split(" ");
            assertThat(NpyTypes.named(words[0]).map(ElementType::code))
                    .as(line)
                    .isEqualTo(Optional.of(words[1]).filter(known::contains));
        });
    }

    @Test
    void everyHalfFloatIsReadAsAFloatAndFloatsAreRoundedAsNumpyDoes() {
        numpy("numpy.save('all.npy', numpy.arange(65536, dtype='u2').view('f2'))");
        ArrayPart all = ArrayPart.whole(65536);
        float[] read = io.withFile(
                        directory.resolve("all.npy"),
                        READ,
                        file -> Npy.open(file, ElementType.FLOAT).flatMap(array -> array.read(all, new float[65536])))
                .block();
        float[] between = new float[read.length];
        for (int i = 1; i < read.length; i++) {
            between[i] = i % 2 == 0 ? read[i - 1] / 2 + read[i] / 2 : read[i] * 1.0003f;
        }
        Map.of("read", read, "between", between).forEach((name, values) -> {
            for (ElementType<float[]> type : List.of(ElementType.FLOAT, ElementType.HALF_FLOAT)) {
                Path path = directory.resolve(name + "-" + type.code() + ".npy");
                io.withFile(path, WRITE.and(REPLACE), file -> Npy.write(file, type, all, values))
                        .block();
            }
        });

        assertThat(numpy("""
                def same(one, other, dtype):
                    return numpy.array_equal(numpy.load(one).astype(dtype), numpy.load(other), equal_nan=True)
                print(same('all.npy', 'read-f4.npy', 'f4'), same('between-f4.npy', 'between-f2.npy', 'f2'))
                """)).isEqualTo("True True\n");
    }

    @Test
    void numpysOtherTypesAndArchivesAreRefusedByName() {
        numpy("""
                for name in ['S3', 'U3', 'object', 'datetime64[ns]']:
                    numpy.save(name[:8], numpy.zeros(3, name))
                numpy.save('fields', numpy.zeros(3, [('x', 'f8'), ('y', 'i4')]))
                numpy.savez('archive', numpy.zeros(3))
                """);

        Map.of(
                        "S3", "'|S3'",
                        "U3", "'<U3'",
                        "object", "'|O'",
                        "datetime", "'<M8[ns]'",
                        "fields", "with fields")
                .forEach((name, description) -> assertThat(refusal(name + ".npy"))
                        .hasMessageContaining("the element type " + description + " is not supported")
                        .extracting(failure -> ((HintIOException) failure).errorClass())
                        .isEqualTo(ErrorClass.UNSUPPORTED_OPERATION));
        assertThat(refusal("archive.npz")).hasMessageContaining(".npz, not a .npy file");
    }

    private HintIOException refusal(String name) {
        return new Ranks(io, 2).failure(directory.resolve(name), READ, (rank, file) -> Npy.open(file));
    }

    private String numpy(String script) {
        return Child.of(Machine.requireNumpy(), "-c", PRELUDE + script)
                .directory(directory)
                .run()
                .succeeded()
                .out();
    }

    private static String dtype(ElementType<?> type, ByteOrder order) {
        return "numpy.dtype('%s').newbyteorder('%s')".formatted(type.code(), order == BIG_ENDIAN ? ">" : "<");
    }

    private static ArrayPart cyclic(long[] shape, int ranks, int rank) {
        long[] blocks = new long[shape.length];
        Arrays.setAll(blocks, dimension -> 2 + dimension);
        return ArrayPart.blockCyclic(
                shape, shape.length == 0 ? new int[0] : ArrayPart.grid(ranks, shape.length), blocks, rank);
    }

    private static <A> A expected(ElementType<A> type, ArrayPart part) {
        A values = Values.empty(type, part);
        int parts = Encoding.of(type).parts();
        for (int i = 0; i < part.length() * parts; i++) {
            int value = ((int) part.flatIndex(i / parts) * 7 - 50) * (i % parts == 0 ? 1 : -2);
            switch (type.code()) {
                case "i1", "u1", "S1" -> Array.setByte(values, i, (byte) value);
                case "b1" -> Array.setBoolean(values, i, value != 0);
                case "i2", "u2" ->
                    Array.set(values, i, values instanceof char[] ? (Object) (char) value : (Object) (short) value);
                case "f2" -> Array.setFloat(values, i, nearestHalf(value));
                default -> Array.setInt(values, i, value);
            }
        }
        return values;
    }

    /** A half float has eleven significant bits. */
    private static float nearestHalf(int value) {
        double spacing = Math.max(1, Integer.highestOneBit(Math.abs(value)) >> 10);
        return (float) (Math.rint(value / spacing) * spacing);
    }
}
