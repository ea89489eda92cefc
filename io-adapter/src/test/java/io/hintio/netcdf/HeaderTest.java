package io.hintio.netcdf;

import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.array.ElementType.FLOAT;
import static io.hintio.array.ElementType.SHORT;
import static io.hintio.array.ElementType.TEXT;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.array.Ranks;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** Headers that are damaged, cut or too large. */
class HeaderTest extends NetCdfFixture {
    private static byte[] header(Format format) {
        Draft draft = NetCdf.schema()
                .format(format)
                .records("time")
                .dimension("x", 3)
                .globalAttribute("title", "a test")
                .variable("fixed", SHORT, "x")
                .attribute("fixed", "range", DOUBLE, new double[] {1, 2})
                .variable("a", FLOAT, "time", "x")
                .fillValue("a", 1.5)
                .variable("b", TEXT, "time")
                .draft();
        return HeaderWriter.encode(draft.layOut(new Alignment(4, 0, 0, 0)), 2).array();
    }

    private HintIOException refusal(byte[] content) throws IOException {
        Files.write(path, content);
        return new Ranks(io, 2).failure(path, READ, (rank, file) -> NetCdf.open(file));
    }

    @ParameterizedTest
    @EnumSource
    void aHeaderThatIsCutAnywhereIsTooShort(Format format) throws IOException {
        byte[] whole = header(format);
        for (int length = 0; length < whole.length; length += 3) {
            HintIOException refusal = refusal(Arrays.copyOf(whole, length));

            assertThat(refusal.errorClass()).isEqualTo(ErrorClass.END_OF_FILE);
            assertThat(refusal).hasMessageContainingAll(path.toString(), "ends after " + length + " bytes");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 | 0x43444603 | CDF-3 is unknown",
                "0 | 0x504b0304 | does not start with CDF",
                "8 | 11 | the list of dimensions has the tag 11",
                "12 | 0x7fffffff | the limit is 100000",
                "16 | 0x7fffffff | the limit is 256",
                "36 | 0 | more than one record dimension",
                "36 | 0x7fffffff | which CDF-1 allows only the last",
                "60 | 9 | the attribute title has the type 9",
                "64 | 0x7fffffff | the attribute title has 2147483647 values"
            })
    void damageIsNamed(int offset, int value, String message) throws IOException {
        byte[] damaged =
                ByteBuffer.wrap(header(Format.CDF1)).putInt(offset, value).array();

        assertThat(refusal(damaged)).hasMessageContaining(message);
    }

    @Test
    void aHeaderOfManyReadsIsReadAndOnePastTheLimitIsNotWritten() {
        create(NetCdf.schema().globalAttribute("long", "x".repeat(3 << 20)), data -> Mono.empty());
        NetCdf.Schema huge = NetCdf.schema().globalAttribute("long", "x".repeat(Header.MAX_BYTES));

        assertThat(open(Mono::just).attributes().get("long").text()).hasSize(3 << 20);
        assertThat(Fixtures.failureOf(io.withFile(path, READ_WRITE, file -> NetCdf.create(file, huge))))
                .hasMessageContaining("the limit is 8388608");
    }

    @Test
    void randomDamageUnderASmallHeapIsRefusedOrReadAndNeverEscapes() {
        String printed = ChildJvm.of(Fuzzer.class)
                .options("-Xmx24m")
                .args(Effort.SEED, Effort.of(60_000, 3_000_000))
                .run()
                .succeeded()
                .out();

        assertThat(printed).isEqualTo("read some, refused some\n");
    }

    static final class Fuzzer {
        private static final int[] EDGES = {0, 1, -1, 5, 12, 99_999, 1 << 22, Integer.MAX_VALUE, Integer.MIN_VALUE};

        private Fuzzer() {}

        public static void main(String[] arguments) {
            SplittableRandom random = new SplittableRandom(Long.parseLong(arguments[0]));
            List<byte[]> sound =
                    Stream.of(Format.values()).map(HeaderTest::header).toList();
            int rounds = Integer.parseInt(arguments[1]);
            int refused = 0;
            for (int round = 0; round < rounds; round++) {
                ByteBuffer bytes = ByteBuffer.wrap(sound.get(round % 3).clone());
                for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
                    if (random.nextBoolean()) {
                        bytes.put(random.nextInt(bytes.limit()), (byte) random.nextInt());
                    } else {
                        bytes.putInt(4 * random.nextInt(bytes.limit() / 4), EDGES[random.nextInt(EDGES.length)]);
                    }
                }
                try {
                    use(HeaderReader.decode(bytes));
                } catch (HintIOException refusal) {
                    assertThat(refusal.errorClass())
                            .isIn(ErrorClass.BAD_FILE, ErrorClass.END_OF_FILE, ErrorClass.UNSUPPORTED_OPERATION);
                    refused++;
                }
            }
            System.out.println((refused < rounds ? "read some" : "") + (refused > 0 ? ", refused some" : ""));
        }

        private static void use(Header header) {
            assertThat(header.dataEnd(header.recordsIn(1000))).isNotNegative();
            header.variables()
                    .forEach(variable ->
                            assertThat(variable.fill()).hasSize(variable.type().bytes()));
        }
    }
}
