package io.hintio.array;

import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.array.ElementType.INT;
import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyTest {
    private static final String VALID = "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }\n";

    private final HintIO io = HintIO.create();
    private Path path;

    @BeforeEach
    void name(@TempDir Path directory) {
        path = directory.resolve("a.npy");
    }

    @AfterEach
    void close() {
        io.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"shape\":(2,3),\"fortran_order\":False,\"descr\":\"<i4\"}",
                "{'descr': '<i4', 'fortran_order': False, 'shape': (2L, 3L), }    \n",
                " { 'descr' : '=i4' ,\r\n\t'fortran_order' : False , 'shape' : ( 2 , 3 , ) }\r\n"
            })
    void theHeadersOfOtherWritersAreRead(String text) throws IOException {
        Files.write(path, npy(1, text, 24));

        FileArray<?> array = io.withFile(path, READ, Npy::open).block();

        assertThat(array.type()).isSameAs(INT);
        assertThat(array.order()).isEqualTo(LITTLE_ENDIAN);
        assertThat(array.shape()).containsExactly(2, 3);
        assertThat(array.offset()).isEqualTo(10 + text.length());
    }

    @Test
    void anArrayIsNotWrittenOverAFileThatWasOpenedToAppend() throws IOException {
        byte[] old = npy(1, VALID, 24);
        Files.write(path, old);

        HintIOException failure = Fixtures.failureOf(
                io.withFile(path, WRITE.and(APPEND), file -> Npy.write(file, INT, ArrayPart.whole(1), new int[1])));

        assertThat(failure.errorClass()).isEqualTo(ErrorClass.AMODE);
        assertThat(path).hasBinaryContent(old);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    'shape': (2, 3), | ``                          | the key 'shape' is missing
                    'shape'          | 'form'                      | the key 'form' is unknown
                    'shape'          | 'descr'                     | the key 'descr' comes twice
                    False            | 0                           | expected True or False but found "0,
                    (2, 3)           | (2, -3)                     | expected a size but found "-3)
                    (2, 3)           | (2.5, 3)                    | expected ')' but found ".5
                    (2, 3)           | [2, 3]                      | expected '(' but found
                    (2, 3)           | ((((((((((                  | expected a size
                    (2, 3)           | (99999999999999999999,)     | a size of 20 digits is too large
                    (2, 3)           | (4294967296, 4294967296)    | ends beyond the largest file offset
                    (2, 3)           | (0, 4611686018427387904)    | ends beyond the largest file offset
                    }                | ``                          | but found the end
                    }                | } + 1                       | expected the end
                    '<i4'            | __import__('os')            | expected a short string
                    """)
    void aMalformedHeaderIsRefusedWithItsFault(String valid, String wrong, String message) throws IOException {
        assertRefused(npy(1, VALID.replace(valid, wrong), 24), ErrorClass.BAD_FILE, message);
    }

    @Test
    void headersBeyondTheLimitsAreRefused() throws IOException {
        byte[] endless = npy(2, VALID, 24);
        Arrays.fill(endless, 8, 12, (byte) -1);

        assertRefused(endless, ErrorClass.BAD_FILE, "it has 4294967295 bytes, and the limit is 10000");
        assertRefused(npy(1, VALID + " ".repeat(10_000), 24), ErrorClass.BAD_FILE, "too large");
        assertRefused(npy(1, VALID.replace("2,", "1,".repeat(32)), 24), ErrorClass.BAD_FILE, "at most 32 dimensions");
        assertRefused(npy(4, VALID, 24), ErrorClass.UNSUPPORTED_OPERATION, "format 4.0 is unknown");
        assertRefused("1,2,3\n".getBytes(ISO_8859_1), ErrorClass.BAD_FILE, "this is no .npy file");
        assertRefused(npy(1, VALID.replace("<i4", "\033[2J"), 24), ErrorClass.UNSUPPORTED_OPERATION, "'\\u001b[2J'");
    }

    @Test
    void aFileThatIsCutAnywhereIsTooShort() throws IOException {
        byte[] whole = npy(2, VALID, 24);
        for (int length = 0; length < whole.length; length++) {
            assertRefused(Arrays.copyOf(whole, length), ErrorClass.END_OF_FILE, " " + length + " bytes");
        }
    }

    @Test
    void damageToAHeaderNeverEscapesAsAnotherException() {
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        int refused = 0;
        int rounds = Effort.of(20_000, 2_000_000);
        for (int round = 0; round < rounds; round++) {
            byte[] bytes = npy(random.nextInt(1, 4), VALID, 0);
            for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            }
            try {
                assertThat(NpyHeader.decode(ByteBuffer.wrap(bytes)).length()).isLessThanOrEqualTo(bytes.length);
            } catch (HintIOException refusal) {
                refused++;
            }
        }
        assertThat(refused).isBetween(rounds / 2, rounds - 1);
    }

    @Test
    void anotherTypeThanTheCallerExpectsIsRefused() throws IOException {
        Files.write(path, npy(1, VALID, 24));

        HintIOException failure = new Ranks(io, 2).failure(path, READ, (rank, file) -> Npy.open(file, DOUBLE));

        assertThat(failure).hasMessage("read " + path + ": the elements are of type int, not double");
    }

    @Test
    void partsThatLeaveElementsOutAreRefusedAndTheOldFileStays() throws IOException {
        Files.writeString(path, "old");

        HintIOException failure = new Ranks(io, 3)
                .failure(
                        path,
                        WRITE.and(REPLACE),
                        (rank, file) -> Npy.write(file, INT, ArrayPart.rows(new long[] {8}, 4, rank), new int[2]));

        assertThat(failure).hasMessageContaining("have 6 elements together, but the array [8] has 8");
        assertThat(path).hasContent("old");
    }

    @Test
    void partsWhoseOverlapHidesAGapAreRefusedAndThoseThatOnlyOverlapAreNot() {
        long[] shape = {2, 4};
        BiFunction<Integer, Integer, ArrayPart> columns =
                (first, count) -> ArrayPart.box(shape, new long[] {0, first}, new long[] {2, count});

        HintIOException gap = new Ranks(io, 2)
                .failure(
                        path,
                        WRITE.and(REPLACE),
                        (rank, file) -> Npy.write(file, ElementType.INT, columns.apply(rank, 2), new int[4]));

        assertThat(gap.errorClass()).isEqualTo(ErrorClass.ARG);
        assertThat(gap).hasMessageContaining("no rank has the element [0, 3]");
        assertThat(path).doesNotExist();
        new Ranks(io, 2)
                .run(
                        path,
                        WRITE.and(REPLACE),
                        (rank, file) -> Npy.write(file, ElementType.INT, columns.apply(rank, 3), new int[6]));
        assertThat(path).hasSize(128 + 32);
    }

    @Test
    void ranksThatDisagreeOnTheShapeWriteNoHeader() {
        HintIOException failure = new Ranks(io, 2)
                .failure(path, WRITE.and(CREATE), (rank, file) -> Npy.create(file, INT, LITTLE_ENDIAN, 5, 2 + rank));

        assertThat(failure.errorClass()).isEqualTo(ErrorClass.NOT_SAME);
        assertThat(failure).hasMessageContainingAll("int[5, 2]", "int[5, 3]");
        assertThat(path).isEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteThatFailsLeavesNoValidFile(boolean overAnOldOne) {
        ArrayPart all = ArrayPart.whole(2, 3);
        if (overAnOldOne) {
            io.withFile(path, WRITE.and(CREATE), file -> Npy.write(file, INT, all, new int[6]))
                    .block();
        }
        FaultyDriver driver = FaultyDriver.over("nio");
        driver.on(DriverCall.Kind.WRITE).where(call -> call.offset() > 0).fail(Errno.ENOSPC);

        try (HintIO full = driver.builder().build()) {
            HintIOException failure = Fixtures.failureOf(
                    full.withFile(path, WRITE.and(CREATE), file -> Npy.write(file, INT, all, new int[6])));

            assertThat(failure.errno()).contains(Errno.ENOSPC);
        }
        assertThat(Fixtures.failureOf(io.withFile(path, READ, Npy::open)).errorClass())
                .isEqualTo(ErrorClass.BAD_FILE);
    }

    @Test
    void aLongerOldFileIsCutToTheArray() throws IOException {
        Files.write(path, new byte[10_000]);

        io.withFile(path, WRITE, file -> Npy.write(file, INT, ArrayPart.whole(3), new int[3]))
                .block();

        assertThat(path).hasSize(128 + 12);
    }

    @Test
    void anArrayLargerThanAnyJavaArrayIsWrittenInBoxesAndIsZeroElsewhere() {
        long[] shape = {3, 1L << 30};
        long[] corner = {2, (1L << 30) - 2};
        ArrayPart last = ArrayPart.box(shape, corner, new long[] {1, 2});
        ArrayPart around = ArrayPart.box(shape, new long[] {1, corner[1]}, new long[] {2, 2});

        int[] found = io.withFile(
                        path,
                        READ_WRITE.and(CREATE),
                        file -> Npy.create(file, INT, LITTLE_ENDIAN, shape)
                                .flatMap(array -> array.write(last, new int[] {7, 8}))
                                .then(Npy.open(file, INT))
                                .flatMap(array -> array.read(around, new int[] {1, 1, 1, 1})))
                .block();

        assertThat(found).containsExactly(0, 0, 7, 8);
    }

    private void assertRefused(byte[] content, ErrorClass errorClass, String message) throws IOException {
        Files.write(path, content);
        HintIOException failure = Fixtures.failureOf(io.withFile(path, READ, Npy::open));
        assertThat(failure).hasMessageContainingAll(path.toString(), message);
        assertThat(failure.errorClass()).isEqualTo(errorClass);
    }

    private static byte[] npy(int version, String text, int dataBytes) {
        ByteBuffer file = ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length() + dataBytes)
                .order(LITTLE_ENDIAN)
                .put("\u0093NUMPY".getBytes(ISO_8859_1))
                .putShort((short) version);
        return (version == 1 ? file.putShort((short) text.length()) : file.putInt(text.length()))
                .put(text.getBytes(ISO_8859_1))
                .array();
    }
}
