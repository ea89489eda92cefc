package io.hintio.netcdf;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.array.ArrayPart;
import io.hintio.array.Ranks;
import io.hintio.array.Values;
import io.hintio.core.Info;
import io.hintio.testing.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** Random schemas, written by some ranks in some jobs and read by other ranks, against arrays in memory. */
class NetCdfModelTest extends NetCdfFixture {
    private static final List<Info> HINTS = List.of(
            Info.empty(),
            Info.of("romio_cb_write", "enable", "romio_cb_read", "enable", "cb_buffer_size", "4099"),
            Info.of("romio_cb_write", "disable", "nc_var_align_size", "100", "nc_header_align_size", "1"));

    private final SplittableRandom random = new SplittableRandom(Effort.SEED);

    /** A variable's content, with room for all the records that it can get. */
    private final class Model {
        final String name;
        final StoredType type;
        final boolean hasRecords;
        final long[] slab;
        final int slabElements;
        final byte[] content;

        Model(String name, Format format, long[] extents) {
            this.name = name;
            type = StoredType.tagged(random.nextInt(1, format == Format.CDF5 ? 12 : 7), format)
                    .orElseThrow();
            hasRecords = random.nextBoolean();
            slab = Arrays.copyOf(extents, random.nextInt(1, extents.length + 1));
            slabElements = (int) LongStream.of(slab).reduce(1, Math::multiplyExact);
            content = new byte[(hasRecords ? 8 : 1) * slabElements * type.bytes()];
            for (int at = 0; at < content.length; at += type.bytes()) {
                System.arraycopy(type.defaultFill(), 0, content, at, type.bytes());
            }
        }

        NetCdf.Schema define(NetCdf.Schema schema) {
            Stream<String> fixed = IntStream.range(0, slab.length).mapToObj(d -> "d" + d);
            return schema.variable(
                    name,
                    type.element(),
                    Stream.concat(hasRecords ? Stream.of("time") : Stream.of(), fixed)
                            .toArray(String[]::new));
        }

        long[] shape(long records) {
            return LongStream.concat(hasRecords ? LongStream.of(records) : LongStream.of(), LongStream.of(slab))
                    .toArray();
        }
    }

    /** New values for one variable, or for some of its records, which one rank may leave out. */
    private final class Change {
        final Model model;
        final int first;
        final int count;
        final byte[] values;
        final IntFunction<ArrayPart> parts;
        final int absent;

        Change(Model model, int ranks) {
            this.model = model;
            first = model.hasRecords ? random.nextInt(6) : 0;
            count = model.hasRecords ? random.nextInt(1, 4) : 1;
            values = Values.random(model.type.element(), count * model.slabElements, random);
            parts = Values.decomposition(model.shape(count), ranks, random);
            absent = random.nextInt(3 * ranks);
        }

        /** Returns how many records the file then needs. */
        int applyToModel(int ranks) {
            int size = model.type.bytes();
            int records = 0;
            for (int rank = 0; rank < ranks; rank++) {
                ArrayPart part = parts.apply(rank);
                for (int i = 0; rank != absent && i < part.length(); i++) {
                    int at = (int) part.flatIndex(i);
                    if (at >= 0) {
                        System.arraycopy(
                                values, at * size, model.content, (first * model.slabElements + at) * size, size);
                        records = Math.max(records, first + at / model.slabElements + 1);
                    }
                }
            }
            return model.hasRecords ? records : 0;
        }

        Variable.Source source(NetCdf data, int rank) {
            Variable variable = data.variable(model.name);
            ArrayPart part = parts.apply(rank);
            return (model.hasRecords ? variable.records(first, count) : variable)
                    .from(part, Values.of(model.type.element(), part, values, BIG_ENDIAN));
        }
    }

    @Test
    void anyRanksReadWhatAnyOthersWroteAndTheFillValueElsewhere() throws IOException {
        for (int round = 0; round < Effort.of(60, 3000); round++) {
            Format format = Format.values()[round % 3];
            long[] extents = random.longs(3, 1, 12).toArray();
            NetCdf.Schema schema = NetCdf.schema().format(format).records("time");
            for (int d = 0; d < extents.length; d++) {
                schema = schema.dimension("d" + d, extents[d]);
            }
            List<Model> models = new ArrayList<>();
            for (int v = random.nextInt(1, 6); v > 0; v--) {
                models.add(new Model("v" + v, format, extents));
                schema = models.get(models.size() - 1).define(schema);
            }
            int records = job(schema, models);
            compare(models, records, round);
            compare(models, Math.max(records, job(null, models)), round);
            driver.forgetCalls();
        }
    }

    /** Makes the file if there is a schema, and otherwise changes it. */
    private int job(NetCdf.Schema schema, List<Model> models) {
        Ranks ranks = ranks();
        List<List<Change>> calls = Stream.generate(() -> models.stream()
                        .filter(model -> random.nextInt(4) > 0)
                        .map(model -> new Change(model, ranks.count()))
                        .toList())
                .limit(random.nextInt(4))
                .toList();
        ranks.run(
                path,
                schema == null ? READ_WRITE.and() : WRITE.and(CREATE),
                (rank, file) -> (schema == null ? NetCdf.open(file) : NetCdf.create(file, schema))
                        .flatMap(data -> Flux.fromIterable(calls)
                                .concatMap(changes -> data.writeAll(changes.stream()
                                        .filter(change -> change.absent != rank)
                                        .map(change -> change.source(data, rank))
                                        .toList()))
                                .then()));
        return calls.stream()
                .flatMap(List::stream)
                .mapToInt(change -> change.applyToModel(ranks.count()))
                .reduce(0, Math::max);
    }

    private void compare(List<Model> models, int records, int round) throws IOException {
        Ranks ranks = ranks();
        List<IntFunction<ArrayPart>> parts = models.stream()
                .map(model -> Values.decomposition(model.shape(records), ranks.count(), random))
                .toList();
        AtomicReference<List<Header.Entry>> entries = new AtomicReference<>();
        List<List<Object>> found = ranks.run(
                path,
                READ,
                (rank, file) -> NetCdf.open(file).flatMap(data -> {
                    List<Object> values = new ArrayList<>();
                    List<Variable.Target> targets = new ArrayList<>();
                    for (Model model : models) {
                        ArrayPart part = parts.get(values.size()).apply(rank);
                        values.add(Values.empty(model.type.element(), part));
                        targets.add(data.variable(model.name).into(part, values.get(values.size() - 1)));
                    }
                    assertThat(data.records()).isEqualTo(records);
                    entries.set(models.stream()
                            .map(model -> data.variable(model.name).entry)
                            .toList());
                    return data.readAll(targets).thenReturn(values);
                }));
        assertPaddingIsFilled(Header.of(Format.CDF5, records, List.of(), Map.of(), entries.get()), round);
        for (int rank = 0; rank < ranks.count(); rank++) {
            for (int v = 0; v < models.size(); v++) {
                Model model = models.get(v);
                assertThat(found.get(rank).get(v))
                        .as("seed %d, round %d, %s", Effort.SEED, round, model.name)
                        .isEqualTo(
                                Values.of(model.type.element(), parts.get(v).apply(rank), model.content, BIG_ENDIAN));
            }
        }
    }

    private void assertPaddingIsFilled(Header header, int round) throws IOException {
        byte[] file = Files.readAllBytes(path);
        for (Header.Entry variable : header.variables()) {
            for (long slab = 0; slab < (variable.hasRecords() ? header.records() : 1); slab++) {
                int end = (int) (variable.begin() + slab * header.recordBytes() + variable.slabBytes());
                for (int i = 0; i < header.padding(variable); i++) {
                    assertThat(file[end + i])
                            .as("seed %d, round %d, %s", Effort.SEED, round, variable.name())
                            .isEqualTo(variable.fill()[i % variable.type().bytes()]);
                }
            }
        }
    }

    private Ranks ranks() {
        return new Ranks(io, random.nextInt(1, 6), HINTS.get(random.nextInt(HINTS.size())));
    }
}
