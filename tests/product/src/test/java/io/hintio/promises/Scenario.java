package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Range;
import io.hintio.core.Segment;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.Fixtures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A use of one file through the reactive API.
 *
 * @param work what each rank does, given the file and its rank
 */
record Scenario(
        String name,
        int ranks,
        Modes mode,
        Info hints,
        List<Range> written,
        BiFunction<ParallelFile, Integer, Mono<?>> work)
        implements Use {
    static final int SIZE = 40_000;
    static final byte[] OLD = Fixtures.randomBytes(SIZE, 1);
    static final byte[] NEW = Fixtures.randomBytes(SIZE, 2);

    static final Range MIDDLE = new Range(1001, 30_000);
    private static final List<Range> COMB =
            View.strided(300, 700, 2000, 18).ranges().toList();
    private static final int RANKS = 3;
    private static final int BLOCK = 1000;
    /** Dealt to the ranks in turn. */
    private static final List<Range> BLOCKS = IntStream.range(0, 27)
            .mapToObj(i -> new Range(500 + i * BLOCK, BLOCK))
            .toList();

    static final Info SMALL_BUFFERS = Info.of("ind_rd_buffer_size", "8k", "ind_wr_buffer_size", "8k");
    private static final Info SIEVING = Info.of(
            "ind_rd_buffer_size",
            "16k",
            "ind_wr_buffer_size",
            "16k",
            "romio_ds_read",
            "enable",
            "romio_ds_write",
            "enable");

    private static final Info TWO_PHASE = Info.of(
            "romio_cb_write",
            "enable",
            "romio_cb_read",
            "enable",
            "cb_config_list",
            "*:*",
            "cb_nodes",
            "2",
            "cb_buffer_size",
            "8k");

    static List<Scenario> all() {
        return List.of(
                solo(
                        "read stream",
                        READ,
                        Info.of("ind_rd_buffer_size", "8k", "access_style", "sequential"),
                        List.of(),
                        file -> file.stream()
                                .reduceWith(() -> ByteBuffer.allocate(SIZE), ByteBuffer::put)
                                .doOnNext(
                                        all -> assertThat(Fixtures.filled(all)).isEqualTo(OLD))),
                solo(
                        "write stream and sync",
                        WRITE.and(CREATE),
                        SMALL_BUFFERS,
                        List.of(MIDDLE),
                        file -> writeStream(file, MIDDLE).then(file.sync())),
                solo(
                        "writes in flight, size and sync",
                        READ_WRITE,
                        Info.empty(),
                        COMB.subList(0, 4),
                        file -> Flux.fromIterable(COMB.subList(0, 4))
                                .flatMap(range -> file.write(range.offset(), newBytes(range))
                                        .then())
                                .mergeWith(file.size().then(file.sync()))
                                .then()),
                solo(
                        "resize",
                        READ_WRITE,
                        Info.empty(),
                        List.of(),
                        file -> file.preallocate(SIZE).then(file.setSize(SIZE))),
                solo(
                        "direct",
                        READ_WRITE,
                        Info.of("direct_read", "true", "direct_write", "true"),
                        List.of(MIDDLE),
                        file -> read(file, List.of(MIDDLE)).then(file.write(MIDDLE.offset(), newBytes(MIDDLE)))),
                solo("sieved read", READ, SIEVING, List.of(), file -> read(file, COMB)),
                solo(
                        "sieved write",
                        READ_WRITE,
                        SIEVING,
                        COMB,
                        file -> file.write(COMB.stream()
                                .map(range -> new Segment(range.offset(), newBytes(range)))
                                .toList())),
                solo(
                        "replace",
                        WRITE.and(REPLACE),
                        SMALL_BUFFERS,
                        List.of(new Range(0, SIZE)),
                        file -> writeStream(file, new Range(0, SIZE))),
                solo(
                        "overlapping streams",
                        WRITE.and(REPLACE),
                        SMALL_BUFFERS,
                        List.of(new Range(0, SIZE)),
                        Scenario::writeHalvesAtOnce),
                new Scenario(
                        "collective write and sync",
                        RANKS,
                        WRITE.and(CREATE),
                        TWO_PHASE,
                        BLOCKS,
                        (file, rank) -> file.writeAll(View.of(blocksOf(rank)), packed(NEW, rank))
                                .then(file.sync())),
                new Scenario("collective read", RANKS, READ, TWO_PHASE, List.of(), Scenario::readTogether));
    }

    /** The same, with an operator on each rank's work. */
    Scenario under(UnaryOperator<Mono<?>> operator) {
        return new Scenario(name, ranks, mode, hints, written, (file, rank) -> operator.apply(work.apply(file, rank)));
    }

    @Override
    public List<Mono<?>> on(HintIO io, Path path, Consumer<ParallelFile> opened) {
        List<Group> groups = ranks == 1 ? List.of() : Group.inProcess(ranks);
        List<Mono<?>> uses = new ArrayList<>();
        for (int i = 0; i < ranks; i++) {
            int rank = i;
            Function<ParallelFile, Mono<?>> use = file -> {
                opened.accept(file);
                return work.apply(file, rank);
            };
            uses.add(
                    groups.isEmpty()
                            ? io.withFile(path.toString(), mode, hints, use::apply)
                            : io.withFile(groups.get(rank), path.toString(), mode, hints, use::apply));
        }
        return uses;
    }

    @Override
    public String toString() {
        return name;
    }

    private static Scenario solo(
            String name, Modes mode, Info hints, List<Range> written, Function<ParallelFile, Mono<?>> work) {
        return new Scenario(name, 1, mode, hints, written, (file, rank) -> work.apply(file));
    }

    private static List<Range> blocksOf(int rank) {
        return IntStream.range(0, BLOCKS.size())
                .filter(i -> i % RANKS == rank)
                .mapToObj(BLOCKS::get)
                .toList();
    }

    private static ByteBuffer packed(byte[] content, int rank) {
        ByteBuffer packed = ByteBuffer.allocate(BLOCKS.size() / RANKS * BLOCK);
        blocksOf(rank).forEach(block -> packed.put(content, (int) block.offset(), BLOCK));
        return packed.flip();
    }

    private static Mono<Long> readTogether(ParallelFile file, int rank) {
        ByteBuffer due = packed(OLD, rank);
        ByteBuffer target = ByteBuffer.allocate(due.capacity());
        return file.readAll(View.of(blocksOf(rank)), target)
                .doOnNext(count -> assertThat(target.flip()).isEqualTo(due));
    }

    static ByteBuffer newBytes(Range range) {
        return ByteBuffer.wrap(NEW).slice((int) range.offset(), (int) range.length());
    }

    /** A retry leaves out the first half if that has succeeded, or it would be written twice. */
    private static Mono<Void> writeHalvesAtOnce(ParallelFile file) {
        AtomicBoolean firstWritten = new AtomicBoolean();
        Mono<Long> first =
                file.write(Flux.just(newBytes(new Range(0, SIZE / 2)))).doOnNext(count -> firstWritten.set(true));
        Mono<Long> second = file.write(Flux.just(newBytes(new Range(SIZE / 2, SIZE / 2))));
        return Mono.when(Mono.defer(() -> firstWritten.get() ? Mono.empty() : first), second);
    }

    private static Mono<Long> writeStream(ParallelFile file, Range range) {
        int piece = 5000;
        return file.write(
                range.offset(),
                Flux.range(0, (int) range.length() / piece)
                        .map(i -> newBytes(new Range(range.offset() + (long) i * piece, piece))));
    }

    private static Mono<Long> read(ParallelFile file, List<Range> ranges) {
        List<Segment> segments = ranges.stream()
                .map(range -> new Segment(range.offset(), ByteBuffer.allocate((int) range.length())))
                .toList();
        return file.read(segments)
                .doOnNext(count -> segments.forEach(segment -> {
                    int from = (int) segment.offset();
                    assertThat(Fixtures.filled(segment.buffer()))
                            .isEqualTo(Arrays.copyOfRange(
                                    OLD, from, from + segment.buffer().capacity()));
                }));
    }
}
