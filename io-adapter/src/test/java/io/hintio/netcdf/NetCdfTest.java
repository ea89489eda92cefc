package io.hintio.netcdf;

import static io.hintio.array.ElementType.BYTE;
import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.array.ElementType.INT;
import static io.hintio.array.ElementType.LONG;
import static io.hintio.array.ElementType.SHORT;
import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.Ranks;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

class NetCdfTest extends NetCdfFixture {
    private static final NetCdf.Schema SERIES = NetCdf.schema()
            .records("time")
            .dimension("x", 2)
            .variable("a", INT, "time", "x")
            .variable("b", SHORT, "time")
            .fillValue("b", -1);

    private static Variable.Source a(NetCdf data, int record) {
        return whole(data.variable("a").record(record), new int[] {record, -record});
    }

    private static Variable.Source b(NetCdf data, int record) {
        return whole(data.variable("b").record(record), new short[] {(short) record});
    }

    private long recordsShown() {
        return open(data -> Mono.just(data.records()));
    }

    @Test
    void aReaderSeesARecordOnlyWhenAllItsVariablesAreWritten() {
        create(SERIES, data -> data.writeAll(a(data, 0), b(data, 0)));
        ParallelFile file = io.open(path, READ_WRITE).block();
        NetCdf data = NetCdf.open(file).block();

        data.writeAll(a(data, 1)).block();
        assertThat(recordsShown()).isEqualTo(1);
        data.writeAll(b(data, 1)).block();
        assertThat(recordsShown()).isEqualTo(2);
        data.writeAll(a(data, 3)).block();
        assertThat(recordsShown()).isEqualTo(2);
        data.sync().block();
        assertThat(read("b", SHORT)).containsExactly(0, 1, -1, -1);
        data.writeAll(b(data, 4)).block();
        file.abort().block();

        assertThat(read("a", INT)).containsExactly(0, 0, 1, -1, -2_147_483_647, -2_147_483_647, 3, -3);
    }

    @Test
    void aFileThatWasOpenedToAppendIsNotMadeAnew() {
        create(SERIES, data -> data.writeAll(a(data, 0), b(data, 0)));

        assertThat(Fixtures.failureOf(io.withFile(path, READ_WRITE.and(APPEND), file -> NetCdf.create(file, SERIES)))
                        .errorClass())
                .isEqualTo(ErrorClass.AMODE);
        assertThat(recordsShown()).isOne();
    }

    @Test
    void aFixedVariableIsWrittenBesideSeriesOfSeveralMerges() {
        int records = 300_000;
        int[] rising = IntStream.range(0, records).toArray();
        int[] falling = IntStream.range(0, records).map(i -> -i).toArray();
        NetCdf.Schema schema = NetCdf.schema()
                .records("time")
                .variable("constant", INT)
                .variable("up", INT, "time")
                .variable("down", INT, "time");

        create(
                schema,
                data -> data.writeAll(
                        whole(data.variable("constant"), new int[] {7}),
                        data.variable("up").from(ArrayPart.whole(records), rising),
                        data.variable("down").from(ArrayPart.whole(records), falling)));

        assertThat(read("constant", INT)).containsExactly(7);
        assertThat(read("up", INT)).isEqualTo(rising);
        assertThat(read("down", INT)).isEqualTo(falling);
    }

    @Test
    void twoObjectsOfOneHandleKeepEachOthersValues() {
        create(SERIES, data -> data.writeAll(a(data, 0), b(data, 0)));
        ParallelFile file = io.open(path, READ_WRITE).block();
        NetCdf first = NetCdf.open(file).block();
        NetCdf second = NetCdf.open(file).block();

        first.writeAll(a(first, 1))
                .then(second.writeAll(b(second, 1)))
                .then(file.close())
                .block();

        assertThat(read("a", INT)).containsExactly(0, 0, 1, -1);
        assertThat(read("b", SHORT)).containsExactly(0, 1);
    }

    @Test
    void anObjectIsRefusedOnceItsFileIsCreatedAnew() {
        ParallelFile file = io.open(path, READ_WRITE.and(CREATE)).block();
        NetCdf first = NetCdf.create(file, SERIES).block();
        NetCdf.create(file, NetCdf.schema().variable("c", BYTE)).block();

        assertThat(Fixtures.failureOf(first.writeAll(a(first, 0)))).hasMessageContaining("created anew");

        file.close().block();
        assertThat(read("c", BYTE)).containsExactly(-127);
    }

    @Test
    void aCloseWaitsForTheReadsBeforeIt() {
        create(SERIES, data -> data.writeAll(a(data, 1), b(data, 1)));

        List<int[]> values = new Ranks(io, 2)
                .run(
                        path,
                        READ,
                        (rank, file) -> NetCdf.open(file).flatMap(data -> {
                            int[] own = new int[2];
                            Mono<Void> read =
                                    data.readAll(data.variable("a").record(1).into(ArrayPart.whole(2), own));
                            return Mono.when(read, read, file.close()).thenReturn(own);
                        }));

        assertThat(values).allSatisfy(own -> assertThat(own).containsExactly(1, -1));
    }

    @Test
    void aReadStandsBetweenTheCallsThatWereNotWaitedFor() {
        create(SERIES, data -> data.writeAll(a(data, 0), b(data, 0)));
        ParallelFile file = io.open(path, READ_WRITE).block();
        NetCdf data = NetCdf.open(file).block();
        Variable b = data.variable("b").record(0);
        short[] seen = new short[1];

        Mono.when(
                        data.writeAll(whole(b, new short[] {7})),
                        data.sync(),
                        data.read(b.into(ArrayPart.whole(b.shape()), seen)),
                        data.writeAll(whole(b, new short[] {8})),
                        file.close())
                .block();

        assertThat(seen).containsExactly(7);
        assertThat(read("b", SHORT)).containsExactly(8);
    }

    @Test
    void aCancelOfACallThatWaitsItsTurnBreaksTheGroup() {
        HintIOException failure = new Ranks(io, 2)
                .failure(
                        path,
                        WRITE.and(REPLACE),
                        (rank, file) -> NetCdf.create(file, SERIES).flatMap(data -> {
                            data.writeAll(a(data, 0)).onErrorComplete().subscribe();
                            if (rank == 0) {
                                data.writeAll(a(data, 1)).subscribe().dispose();
                            }
                            return data.writeAll(a(data, 2));
                        }));

        assertThat(failure).hasMessageContaining("cancelled a netCDF call");
        assertThat(path).doesNotExist();
    }

    @Test
    void anAppendThatFailsAtAnyCallLeavesWholeRecords() {
        for (int calls = 0; ; calls++) {
            create(SERIES, data -> data.writeAll(a(data, 0), b(data, 0)));
            driver.on(DriverCall.Kind.WRITE, DriverCall.Kind.SYNC)
                    .from(calls + 1)
                    .fail(Errno.ENOSPC);
            boolean worked = io.withFile(
                            path,
                            READ_WRITE,
                            file -> NetCdf.open(file).flatMap(data -> data.writeAll(a(data, 1), b(data, 1))))
                    .thenReturn(true)
                    .onErrorReturn(HintIOException.class, false)
                    .block();
            driver.heal();

            assertThat(read("a", INT)).containsExactly(worked ? new int[] {0, 0, 1, -1} : new int[] {0, 0});
            if (worked) {
                assertThat(calls).isGreaterThan(2);
                return;
            }
        }
    }

    @Test
    void aNewFileHasNoHeaderUntilItsFixedVariablesAreWritten() {
        ParallelFile file = io.open(path, READ_WRITE.and(CREATE)).block();
        NetCdf data = NetCdf.create(file, SERIES.variable("c", BYTE, "x").variable("d", BYTE))
                .block();

        data.writeAll(whole(data.variable("c"), new byte[] {1, 2})).block();
        assertThat(Fixtures.failureOf(io.withFile(path, READ, NetCdf::open))).hasMessageContaining("has not finished");
        byte[] own = new byte[1];
        data.readAll(data.variable("d").into(ArrayPart.whole(), own)).block();
        file.close().block();

        assertThat(own).containsExactly(-127);
        assertThat(read("c", BYTE)).containsExactly(1, 2);
    }

    @Test
    void aWholeWriteWithAGapIsRefusedAlsoIfAnOverlapHidesIt() {
        NetCdf.Schema schema = NetCdf.schema().dimension("x", 4).variable("v", INT, "x");

        HintIOException gap = new Ranks(io, 2)
                .failure(
                        path,
                        WRITE.and(REPLACE),
                        (rank, file) -> NetCdf.create(file, schema)
                                .flatMap(data -> data.writeWhole(
                                        data.variable("v").from(ArrayPart.range(4, rank, 2), new int[2]))));

        assertThat(gap.errorClass()).isEqualTo(ErrorClass.ARG);
        assertThat(gap).hasMessageContainingAll("writeWhole", "the variable v", "no rank has the element [3]");
        assertThat(path).doesNotExist();
    }

    @Test
    void oneRanksMistakeFailsAllAndNamesTheCause() {
        Map.<String, Function<NetCdf, Variable.Source>>of(
                        "need a int[] or a ByteBuffer, not a float[]",
                        data -> whole(data.variable("a").record(0), new float[2]),
                        "the part has 2 elements, but",
                        data -> whole(data.variable("a").record(0), new int[3]),
                        "choose one record with record()",
                        data -> data.variable("a").from(ArrayPart.whole(2), new int[2]),
                        "the file has no variable c, but [a, b]",
                        data -> whole(data.variable("c"), new int[2]))
                .forEach((message, mistake) -> assertThat(new Ranks(io, 3)
                                .failure(
                                        path,
                                        WRITE.and(REPLACE),
                                        (rank, file) -> NetCdf.create(file, SERIES)
                                                .flatMap(data -> rank == 1 || message.contains("no variable")
                                                        ? data.writeAll(mistake.apply(data))
                                                        : data.writeAll())))
                        .hasMessageContaining(message));
        assertThat(path).doesNotExist();
    }

    @Test
    void aSchemaThatTheFormatCannotHoldIsRefusedAndTheOldFileStays() throws IOException {
        Files.writeString(path, "old");
        NetCdf.Schema old = NetCdf.schema().format(Format.CDF2).dimension("x", 1 << 30);
        Map.of(
                        "CDF-2 does not allow", old.variable("v", LONG),
                        "has 8589934592 bytes and is not the last",
                                old.variable("v", DOUBLE, "x").variable("w", INT),
                        "would start at offset",
                                old.format(Format.CDF1)
                                        .variable("v", BYTE, "x")
                                        .variable("w", BYTE, "x")
                                        .variable("z", BYTE),
                        "must come first", SERIES.variable("v", INT, "x", "time"),
                        "before it defines it", SERIES.variable("v", INT, "y"),
                        "defined twice", SERIES.dimension("x", 1),
                        "cannot name a dimension", SERIES.dimension("a/b", 1),
                        "cannot hold 40000", SERIES.variable("v", SHORT).fillValue("v", 40_000),
                        "netCDF has no type for boolean", SERIES.variable("v", ElementType.BOOLEAN))
                .forEach((message, schema) -> assertThat(
                                new Ranks(io, 2).failure(path, READ_WRITE, (rank, file) -> NetCdf.create(file, schema)))
                        .hasMessageContaining(message));
        assertThat(new Ranks(io, 2)
                        .failure(path, READ_WRITE, (rank, file) -> NetCdf.create(file, SERIES.dimension("y", rank + 1)))
                        .errorClass())
                .isEqualTo(ErrorClass.NOT_SAME);
        assertThat(path).hasContent("old");
    }

    @ParameterizedTest
    @CsvSource({
        "'', 4096, 4100, 24100",
        "striping_unit 16384, 4096, 16384, 49152",
        "nc_header_align_size 1000, 1000, 1004, 21004",
        "nc_var_align_size 5000, 5000, 10000, 30000",
        "nc_record_align_size 1m, 4096, 4100, 1048576"
    })
    void theSitesHintsPlaceTheVariables(String line, long small, long large, long records) throws IOException {
        Path hints = Files.writeString(directory.resolve("site.hints"), line + "\n");
        NetCdf.Schema schema = NetCdf.schema()
                .records("time")
                .dimension("x", 20_000)
                .variable("r", BYTE, "time", "x")
                .variable("small", INT)
                .variable("large", BYTE, "x");
        try (HintIO site = HintIO.builder()
                .settings(Fixtures.settings("ROMIO_HINTS", hints.toString()))
                .build()) {
            site.withFile(path, WRITE.and(CREATE), file -> NetCdf.create(file, schema))
                    .block();
        }

        assertThat(open(Mono::just).variables().values()).map(Variable::offset).containsExactly(records, small, large);
    }

    @Test
    void theHeaderIsReadOnceAndManyVariablesMoveInOneCall() {
        NetCdf.Schema schema = NetCdf.schema().dimension("x", 8);
        for (int v = 0; v < 50; v++) {
            schema = schema.variable("v" + v, INT, "x");
        }
        create(schema, data -> Mono.empty());
        driver.forgetCalls();

        new Ranks(io, 4, Info.of("cb_nodes", "1", "romio_cb_read", "enable"))
                .run(
                        path,
                        READ,
                        (rank, file) -> NetCdf.open(file)
                                .flatMap(data -> data.readAll(data.variables().values().stream()
                                        .map(variable -> variable.into(ArrayPart.range(8, 2L * rank, 2), new int[2]))
                                        .toList())));

        assertThat(driver.calls())
                .filteredOn(call -> call.kind() == DriverCall.Kind.READ
                        && call.offset() < path.toFile().length())
                .map(DriverCall::offset)
                .containsExactly(0L, 4096L);
    }

    @Test
    void aFileThatEndsBeforeItsDataIsNeitherReadAsZerosNorAppendedTo() throws IOException {
        create(SERIES, data -> data.writeAll(a(data, 0), b(data, 0), a(data, 1), b(data, 1)));
        Files.write(path, Arrays.copyOf(Files.readAllBytes(path), 4096 + 14));
        List<Function<NetCdf, Mono<Void>>> calls = List.of(
                data -> data.readAll(data.variable("a").into(ArrayPart.whole(2, 2), new int[4])),
                data -> data.readAll(data.variable("a").record(2).into(ArrayPart.whole(2), new int[2])),
                data -> data.writeAll(a(data, 2)));

        assertThat(calls)
                .map(call -> new Ranks(io, 2)
                        .failure(
                                path,
                                READ_WRITE,
                                (rank, file) -> NetCdf.open(file).flatMap(call)))
                .map(HintIOException::errorClass)
                .containsOnly(ErrorClass.END_OF_FILE);
    }
}
