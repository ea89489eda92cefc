package io.hintio.netcdf;

import static io.hintio.array.ElementType.BYTE;
import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.array.ElementType.FLOAT;
import static io.hintio.array.ElementType.INT;
import static io.hintio.array.ElementType.LONG;
import static io.hintio.array.ElementType.SHORT;
import static io.hintio.array.ElementType.TEXT;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.Ranks;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.testing.Child;
import io.hintio.testing.Effort;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** Exchanges files with netCDF's and PnetCDF's own programs, and with xarray. */
class NetCdfToolsTest extends NetCdfFixture {
    private static final String CDL = """
            netcdf data {
            dimensions:
              time = UNLIMITED ; x = 3 ;
            variables:
              byte b(x) ;
                b:_FillValue = 7b ;
              char label(x) ;
              short s(time, x) ;
                s:range = 1.5, 2.5 ;
              int scalar ;
              float höhe(time) ;
                höhe:units = "m²" ;
              double d(time, x) ;
              %s
              :title = "a test" ;
              :step = 12 ;
            data:
              b = -1, 2, _ ;
              label = "abc" ;
              s = 1, 2, 3, _, _, _ ;
              scalar = 42 ;
              höhe = 0.5, 1.5 ;
              d = 1, 2, 3, 4, 5, 6 ;
              %s
            }
            """;
    private static final String WIDE_VARIABLES =
            "ubyte ub ; ushort us ; uint ui ; int64 l(x) ; uint64 ul ; ubyte none1 ; ushort none2 ; uint none4 ; uint64 none8 ;";
    private static final String WIDE_DATA =
            "ub = 200 ; us = 60000 ; ui = 4000000000 ; l = -5000000000, _, _ ; ul = 18446744073709551615 ;";

    private String run(Object... command) {
        Machine.requireProgram(command[0].toString());
        return Child.of(Stream.of(command).map(Object::toString).toList())
                .directory(directory)
                .run()
                .succeeded()
                .out();
    }

    private void ncgen(String kind, String cdl, String... options) throws IOException {
        Files.writeString(directory.resolve("data.cdl"), cdl);
        run(Stream.concat(
                        Stream.of("ncgen", "-k", kind, "-o", path),
                        Stream.concat(Stream.of(options), Stream.of("data.cdl")))
                .toArray());
    }

    /** Only by way of netCDF-4 does this ncgen keep 64-bit integers in CDF-5. */
    private void generate(Format format) throws IOException {
        if (format == Format.CDF5) {
            ncgen("nc4", CDL.formatted(WIDE_VARIABLES, WIDE_DATA));
            run("nccopy", "-k", "cdf5", Files.move(path, directory.resolve("4.nc")), path);
        } else {
            ncgen(Integer.toString(format.version), CDL.formatted("", ""));
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatRanksWriteIsValidAndDumpsAsNcgensFileDoes(Format format) throws IOException {
        generate(format);
        String expected = run("ncdump", path);

        new Ranks(io, 3)
                .run(
                        path,
                        WRITE.and(REPLACE),
                        (rank, file) -> NetCdf.create(file, schema(format)).flatMap(data -> {
                            List<Variable.Source> all = sources(data);
                            return data.writeAll(IntStream.range(0, all.size())
                                    .filter(i -> i % 3 == rank)
                                    .mapToObj(all::get)
                                    .toList());
                        }));

        assertThat(run("ncdump", path)).isEqualTo(expected);
        assertThat(run("ncvalidator", path)).contains("is a valid NetCDF classic " + format);
        assertThat(run(Machine.requireXarray(), "-c", """
                import xarray
                data = xarray.open_dataset('data.nc')
                print(data.title, data.b.values.tolist(), data.d.dims, data.d.values.tolist())
                """))
                .isEqualTo("a test [-1.0, 2.0, nan] ('time', 'x') [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]\n");
    }

    private static NetCdf.Schema schema(Format format) {
        NetCdf.Schema schema = NetCdf.schema()
                .format(format)
                .records("time")
                .dimension("x", 3)
                .variable("b", BYTE, "x")
                .fillValue("b", 7)
                .variable("label", TEXT, "x")
                .variable("s", SHORT, "time", "x")
                .attribute("s", "range", DOUBLE, new double[] {1.5, 2.5})
                .variable("scalar", INT)
                .variable("ho\u0308he", FLOAT, "time")
                .attribute("höhe", "units", "m²")
                .variable("d", DOUBLE, "time", "x")
                .globalAttribute("title", "a test")
                .globalAttribute("step", 12);
        return format != Format.CDF5
                ? schema
                : schema.variable("ub", ElementType.UNSIGNED_BYTE)
                        .variable("us", ElementType.UNSIGNED_SHORT)
                        .variable("ui", ElementType.UNSIGNED_INT)
                        .variable("l", LONG, "x")
                        .variable("ul", ElementType.UNSIGNED_LONG)
                        .variable("none1", ElementType.UNSIGNED_BYTE)
                        .variable("none2", ElementType.UNSIGNED_SHORT)
                        .variable("none4", ElementType.UNSIGNED_INT)
                        .variable("none8", ElementType.UNSIGNED_LONG);
    }

    private static List<Variable.Source> sources(NetCdf data) {
        List<Variable.Source> all = new ArrayList<>(List.of(
                data.variable("b").from(ArrayPart.range(3, 0, 2), new byte[] {-1, 2}),
                whole(data.variable("label"), "abc".getBytes(UTF_8)),
                whole(data.variable("s").record(0), new short[] {1, 2, 3}),
                whole(data.variable("scalar"), new int[] {42}),
                data.variable("höhe").from(ArrayPart.whole(2), new float[] {0.5f, 1.5f}),
                whole(data.variable("d").records(0, 2), new double[] {1, 2, 3, 4, 5, 6})));
        if (data.format() == Format.CDF5) {
            all.addAll(List.of(
                    whole(data.variable("ub"), new byte[] {(byte) 200}),
                    whole(data.variable("us"), new char[] {60_000}),
                    whole(data.variable("ui"), new int[] {(int) 4_000_000_000L}),
                    data.variable("l").from(ArrayPart.range(3, 0, 1), new long[] {-5_000_000_000L}),
                    whole(data.variable("ul"), new long[] {-1})));
        }
        return all;
    }

    @ParameterizedTest
    @EnumSource
    void ncgensFileIsReadAndAppendedTo(Format format) throws IOException {
        generate(format);

        NetCdf data = open(Mono::just);
        assertThat(data.format()).isEqualTo(format);
        assertThat(data.dimensions()).containsExactly(entry("time", 2L), entry("x", 3L));
        assertThat(data.attributes()).hasToString("{title=a test, step=12}");
        assertThat(data.variable("höhe").attributes().get("units").text()).isEqualTo("m²");
        assertThat(data.variable("s").attributes().get("range").values(DOUBLE)).containsExactly(1.5, 2.5);
        assertThat(read("b", BYTE)).containsExactly(-1, 2, 7);
        assertThat(read("label", TEXT)).asString().isEqualTo("abc");
        assertThat(read("s", SHORT)).containsExactly(1, 2, 3, -32_767, -32_767, -32_767);
        assertThat(read("d", DOUBLE)).containsExactly(1, 2, 3, 4, 5, 6);
        if (format == Format.CDF5) {
            assertThat(read("l", LONG)).startsWith(-5_000_000_000L);
            assertThat(read("us", ElementType.CHAR)).containsExactly((char) 60_000);
        }

        new Ranks(io, 3)
                .run(
                        path,
                        READ_WRITE,
                        (rank, file) -> NetCdf.open(file)
                                .flatMap(old -> old.writeAll(old.variable("d")
                                        .record(old.records())
                                        .from(ArrayPart.range(3, rank, 1), new double[] {7 + rank}))));

        assertThat(run("ncdump", path)).contains("(3 currently)", "4, 5, 6,\n  7, 8, 9 ;", "0.5, 1.5, _ ;");
        assertThat(run("ncvalidator", path)).contains("is a valid");
    }

    @Test
    void theRecordsOfALoneSmallVariableHaveNoPadding() throws IOException {
        ncgen("1", "netcdf data { dimensions: t = UNLIMITED ; variables: short s(t) ; data: s = 1, 2, 3 ; }");

        io.withFile(
                        path,
                        READ_WRITE,
                        file -> NetCdf.open(file)
                                .flatMap(data ->
                                        data.writeAll(whole(data.variable("s").record(4), new short[] {5}))))
                .block();

        assertThat(read("s", SHORT)).containsExactly(1, 2, 3, -32_767, 5);
        assertThat(run("ncdump", path)).contains("s = 1, 2, 3, _, 5 ;");
    }

    @ParameterizedTest
    @EnumSource(names = {"CDF2", "CDF5"})
    void theEndOfAVariableOfOverFourGibibytesIsWhereNetCdfHasIt(Format format) throws IOException {
        long[] shape = {70_000, 10_000};
        ArrayPart last = ArrayPart.box(shape, new long[] {69_999, 9_998}, new long[] {1, 2});
        Function<NetCdf, Mono<Void>> write =
                data -> data.writeAll(data.variable("v").from(last, new double[] {1, 2}));
        if (Effort.LONG) {
            create(
                    NetCdf.schema()
                            .format(format)
                            .dimension("y", 70_000)
                            .dimension("x", 10_000)
                            .variable("v", DOUBLE, "y", "x"),
                    write);
        } else {
            // Without fill values, the file is one hole.
            ncgen(
                    format == Format.CDF5 ? "5" : "2",
                    "netcdf data { dimensions: y = 70000 ; x = 10000 ; variables: double v(y, x) ; }",
                    "-x");
            io.withFile(path, READ_WRITE, file -> NetCdf.open(file).flatMap(write))
                    .block();
        }
        double[] read = new double[2];
        open(data -> data.read(data.variable("v").into(last, read)));

        assertThat(read).containsExactly(1, 2);
        assertThat(run(
                        Machine.requireXarray(),
                        "-c",
                        "import netCDF4; print(netCDF4.Dataset('data.nc')['v'][-1, -2:])"))
                .isEqualTo("[1. 2.]\n");
    }

    @Test
    void aNetCdf4FileIsRefusedWithACommandThatConvertsIt() throws IOException {
        ncgen("nc4", CDL.formatted("", ""));

        HintIOException refusal = new Ranks(io, 2).failure(path, READ, (rank, file) -> NetCdf.open(file));

        assertThat(refusal.errorClass()).isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
        Files.move(path, directory.resolve("OLD.nc"));
        run((Object[]) refusal.reason().replaceFirst(".*convert it with: ", "").split(" "));
        Files.move(directory.resolve("NEW.nc"), path);
        assertThat(read("scalar", INT)).containsExactly(42);
    }
}
