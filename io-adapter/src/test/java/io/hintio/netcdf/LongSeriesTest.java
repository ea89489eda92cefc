package io.hintio.netcdf;

import static io.hintio.array.ElementType.BYTE;
import static io.hintio.array.ElementType.INT;
import static io.hintio.array.ElementType.SHORT;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.array.Ranks;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each record of each variable is a stretch of the file, so a long series has millions of them. */
class LongSeriesTest extends NetCdfFixture {
    private static final int RECORDS = 2_000_000;
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final NetCdf.Schema SCHEMA = NetCdf.schema()
            .records("time")
            .variable("a", INT, "time")
            .variable("b", INT, "time")
            .variable("c", INT, "time");

    /** The records of a range are merged by arithmetic, and those of a list one by one. */
    enum Records {
        RANGE,
        LIST;

        ArrayPart part(int total, int from, int to) {
            return this == RANGE
                    ? ArrayPart.range(total, from, to - from)
                    : ArrayPart.indices(
                            new long[] {total}, LongStream.range(from, to).toArray());
        }
    }

    /** A list itself takes 16 bytes for each record, and its view as many for each variable. */
    @ParameterizedTest
    @CsvSource({"RANGE, -Xmx128m", "LIST, -Xmx320m"})
    void severalAreWrittenInOneCallWithinASmallHeap(Records form, String heap) {
        ChildJvm.of(Writer.class).options(heap).args(path, form).run().succeeded();

        for (String name : NAMES) {
            assertThat(read(name, INT)).isEqualTo(series(name, 0, RECORDS));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteTakesFewCallsToTheStorage(Records form) {
        int records = 400_000;

        create(SCHEMA, data -> data.writeAll(sources(data, form, 0, records)));

        assertThat(driver.calls(DriverCall.Kind.WRITE)).hasSizeBetween(1, 100);
    }

    @ParameterizedTest
    @EnumSource
    void paddingCostsNoCallsOfItsOwn(Records form) {
        int records = 50_000;
        ArrayPart all = form.part(records, 0, records);
        NetCdf.Schema padded =
                NetCdf.schema().records("time").variable("a", SHORT, "time").variable("b", BYTE, "time");

        create(
                padded,
                data -> data.writeAll(
                        data.variable("a").from(all, new short[records]),
                        data.variable("b").from(all, new byte[records])));

        assertThat(driver.calls(DriverCall.Kind.WRITE)).hasSizeBetween(1, 100);
    }

    @ParameterizedTest
    @EnumSource
    void ranksThatNeedDifferentNumbersOfMergesWriteAndReadTogether(Records form) {
        int[] bounds = {0, 400_001, 400_001, 400_500, 600_000};
        int records = bounds[bounds.length - 1];
        ArrayPart all = form.part(records, 0, records);
        Ranks ranks = new Ranks(io, bounds.length - 1);

        ranks.run(
                path,
                WRITE.and(REPLACE),
                (rank, file) -> NetCdf.create(file, SCHEMA)
                        .flatMap(data -> data.writeAll(sources(data, form, bounds[rank], bounds[rank + 1])))
                        .thenReturn(rank));
        List<int[][]> read = ranks.run(
                path,
                READ,
                (rank, file) -> NetCdf.open(file).flatMap(data -> {
                    int[][] values = new int[NAMES.size()][records];
                    return data.readAll(IntStream.range(0, NAMES.size())
                                    .mapToObj(i -> data.variable(NAMES.get(i)).into(all, values[i]))
                                    .toArray(Variable.Target[]::new))
                            .thenReturn(values);
                }));

        int[][] expected = NAMES.stream().map(name -> series(name, 0, records)).toArray(int[][]::new);
        assertThat(read).allMatch(values -> Arrays.deepEquals(values, expected));
    }

    private static int[] series(String name, int from, int to) {
        int first = NAMES.indexOf(name) * RECORDS;
        return IntStream.range(first + from, first + to).toArray();
    }

    private static Variable.Source[] sources(NetCdf data, Records form, int from, int to) {
        ArrayPart part = form.part(RECORDS, from, to);
        return NAMES.stream()
                .map(name -> data.variable(name).from(part, series(name, from, to)))
                .toArray(Variable.Source[]::new);
    }

    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) {
            try (HintIO io = HintIO.builder().build()) {
                io.withFile(
                                Path.of(arguments[0]),
                                WRITE.and(REPLACE),
                                file -> NetCdf.create(file, SCHEMA)
                                        .flatMap(data -> data.writeAll(
                                                sources(data, Records.valueOf(arguments[1]), 0, RECORDS))))
                        .block();
            }
        }
    }
}
