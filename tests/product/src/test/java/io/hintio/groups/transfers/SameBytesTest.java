package io.hintio.groups.transfers;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Range;
import io.hintio.core.Segment;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Effort;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Seeded random views, rank counts and hints give the model's bytes whichever way they are moved. */
class SameBytesTest {
    private static final byte UNTOUCHED = 0x55;

    private enum Way {
        PIECE_BY_PIECE,
        BATCH,
        SIEVED,
        COLLECTIVE
    }

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"uring", "posix", "nio"})
    void everyWayGivesTheModelsBytes(String driverName) throws IOException {
        FaultyDriver driver = Job.driver(driverName);
        try (Job job = new Job(driver)) {
            for (int i = 0; i < Effort.of(20, 1500); i++) {
                long seed = Effort.SEED + i + 100_000L * driverName.charAt(0);
                Random random = new Random(seed);
                if (random.nextInt(4) == 0) {
                    driver.on(Kind.READ, Kind.WRITE).shorten(call -> 1 + (int) ((call.offset() * 31 + seed) % 300));
                }
                check(job, random, "seed " + seed);
                driver.heal();
                driver.forgetCalls();
            }
        }
    }

    private void check(Job job, Random random, String seed) throws IOException {
        int ranks = 1 + random.nextInt(5);
        List<View> disjoint = disjointViews(random, ranks);
        List<View> anywhere =
                Stream.generate(() -> anyView(random)).limit(ranks).toList();
        byte[] before = Fixtures.randomBytes(random.nextInt(3) * random.nextInt(3000), random.nextLong());
        Path path = directory.resolve("data");
        String name = List.of("", "", "nfs:").get(random.nextInt(3)) + path;
        for (Way way : Way.values()) {
            Info hints = hints(random);
            boolean overlapping = way == Way.COLLECTIVE && random.nextBoolean();
            List<View> views = overlapping ? anywhere : disjoint;
            Info info = overlapping ? hints.with("romio_cb_write", "enable") : hints;
            boolean direct = random.nextBoolean();
            String why = seed + ", " + way + ", " + info;
            Files.write(path, before);

            List<Long> counts = job.run(ranks, name, READ_WRITE, info, (rank, file) -> {
                byte[] bytes = Job.bytesOf(rank, views.get(rank));
                return move(file, way, true, views.get(rank), direct ? Fixtures.direct(bytes) : ByteBuffer.wrap(bytes));
            });

            byte[] model = Job.written(before, ranks, views::get);
            assertThat(Files.readAllBytes(path)).as(why).isEqualTo(model);
            assertThat(counts).as(why).isEqualTo(views.stream().map(View::size).toList());

            List<ByteBuffer> targets =
                    anywhere.stream().map(view -> marked(view, direct)).toList();
            counts = job.run(
                    ranks,
                    name,
                    READ,
                    info,
                    (rank, file) -> move(file, way, false, anywhere.get(rank), targets.get(rank)));

            for (int rank = 0; rank < ranks; rank++) {
                byte[] expected = Job.visible(model, anywhere.get(rank));
                byte[] all = new byte[targets.get(rank).capacity()];
                targets.get(rank).get(0, all);
                assertThat(counts.get(rank)).as(why).isEqualTo(expected.length);
                assertThat(Arrays.copyOf(all, expected.length)).as(why).isEqualTo(expected);
                assertThat(IntStream.range(expected.length, all.length)).as(why).allMatch(i -> all[i] == UNTOUCHED);
            }
        }
    }

    private static Mono<Long> move(ParallelFile file, Way way, boolean write, View view, ByteBuffer buffer) {
        return switch (way) {
            case PIECE_BY_PIECE ->
                Flux.fromIterable(segments(view, buffer))
                        .flatMap(piece -> write
                                ? file.write(piece.offset(), piece.buffer())
                                : file.read(piece.offset(), piece.buffer()))
                        .reduce(0L, Long::sum);
            case BATCH -> write ? file.write(segments(view, buffer)) : file.read(segments(view, buffer));
            case SIEVED -> advanced(buffer, write ? file.write(view, buffer) : file.read(view, buffer));
            case COLLECTIVE -> advanced(buffer, write ? file.writeAll(view, buffer) : file.readAll(view, buffer));
        };
    }

    private static Mono<Long> advanced(ByteBuffer buffer, Mono<Long> transfer) {
        return transfer.doOnNext(count -> assertThat(count).as("the position").isEqualTo(buffer.position()));
    }

    private static List<Segment> segments(View view, ByteBuffer buffer) {
        List<Segment> segments = new ArrayList<>();
        view.ranges().forEach(range -> {
            int at = (int) Layout.of(view).bytesBefore(range.offset());
            int half = (int) range.length() / 2;
            segments.add(new Segment(range.offset(), buffer.slice(at, half)));
            segments.add(new Segment(range.offset() + half, buffer.slice(at + half, (int) range.length() - half)));
        });
        Collections.shuffle(segments, new Random(view.size()));
        return segments;
    }

    private static ByteBuffer marked(View view, boolean direct) {
        byte[] bytes = new byte[(int) view.size()];
        Arrays.fill(bytes, UNTOUCHED);
        return direct ? Fixtures.direct(bytes) : ByteBuffer.wrap(bytes);
    }

    private static List<View> disjointViews(Random random, int ranks) {
        if (random.nextBoolean()) {
            int block = pick(random, 1, 4, 8, 13, 64);
            int pitch = block + random.nextInt(2) * random.nextInt(9);
            int start = random.nextInt(100);
            return IntStream.range(0, ranks)
                    .mapToObj(rank -> View.strided(start + rank * pitch, block, ranks * pitch, random.nextInt(25)))
                    .toList();
        }
        List<List<Range>> owned =
                Stream.<List<Range>>generate(ArrayList::new).limit(ranks).toList();
        long at = 0;
        for (int piece = random.nextInt(60); piece > 0; piece--) {
            at += random.nextInt(2) * random.nextInt(pick(random, 10, 10, 10, 10, 100, 20_000));
            Range range = new Range(at, random.nextInt(pick(random, 10, 100, 700)));
            owned.get(random.nextInt(ranks)).add(range);
            at = range.end();
        }
        return owned.stream().map(View::of).toList();
    }

    private static View anyView(Random random) {
        View view = switch (random.nextInt(4)) {
            case 0 -> View.contiguous(0, random.nextInt(3000));
            case 1 ->
                View.subarray(
                        new long[] {6, 7, 9},
                        random.longs(3, 0, 5).toArray(),
                        random.longs(3, 0, 3).toArray(),
                        pick(random, 1, 4, 8));
            default -> disjointViews(random, 2).get(0);
        };
        return view.displacedBy(random.nextInt(500));
    }

    private static Info hints(Random random) {
        Info info = Info.empty();
        for (String key : List.of("romio_ds_read", "romio_ds_write", "romio_cb_read", "romio_cb_write")) {
            info = info.with(key, pick(random, "enable", "enable", "automatic", "disable"));
        }
        for (String key : List.of("ind_rd_buffer_size", "ind_wr_buffer_size", "cb_buffer_size")) {
            info = info.with(key, pick(random, "61", "256", "1000", "1M"));
        }
        for (String key : List.of("striping_unit", "cb_block_size", "romio_min_fdomain_size")) {
            info = info.with(key, pick(random, "0", "0", "100", "512"));
        }
        return info.with("cb_nodes", pick(random, "0", "1", "2", "3"))
                .with("cb_config_list", pick(random, "*:1", "host1,*"));
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
