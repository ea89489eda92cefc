package io.hintio.groups.transfers;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.groups.transfers.Job.interleaved;
import static io.hintio.groups.transfers.Job.ranges;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class TwoPhaseTest {
    private static final byte[] CONTENT = Fixtures.randomBytes(4000, 9);
    private static final IntFunction<View> SHUFFLED = interleaved(4, 10, 25);
    private static final IntFunction<View> SIDE_BY_SIDE = interleaved(4, 100, 1);
    private static final IntFunction<View> WITH_HOLES = rank -> View.strided(rank * 10L, 10, 50, 4);

    private Job job;
    private Path path;
    private String prefix = "";

    @BeforeEach
    void start(@TempDir Path directory) {
        path = directory.resolve("data");
        job = new Job(Job.driver("posix"));
    }

    @AfterEach
    void stop() {
        job.close();
    }

    @Test
    void interleavedPiecesBecomeOneCallForEachAggregator() throws IOException {
        assertThat(writes(SHUFFLED)).isEqualTo(ranges(0, 250, 250, 250, 500, 250, 750, 250));
        assertThat(writes(SHUFFLED, "cb_nodes", "2")).isEqualTo(ranges(0, 500, 500, 500));
        assertThat(writes(SHUFFLED, "cb_config_list", "host2")).isEqualTo(ranges(0, 1000));
        assertThat(writes(SHUFFLED, "romio_cb_write", "disable")).hasSize(100);
    }

    @Test
    void readsAreSteeredInTheSameWay() throws IOException {
        assertThat(reads(SHUFFLED, "romio_cb_read", "enable", "cb_nodes", "1")).isEqualTo(ranges(0, 1000));
        assertThat(reads(SHUFFLED, "romio_cb_read", "disable")).isEqualTo(ranges(0, 970, 10, 970, 20, 970, 30, 970));
        assertThat(reads(SIDE_BY_SIDE, "cb_nodes", "1")).hasSize(4);
        assertThat(reads(SHUFFLED, "cb_nodes", "2")).isEqualTo(ranges(0, 500, 500, 500));
    }

    @Test
    void automaticUsesTwoPhasesOnlyIfARankStartsBeforeALowerOneEnds() throws IOException {
        assertThat(writes(SIDE_BY_SIDE, "cb_nodes", "1")).hasSize(4);
        assertThat(writes(rank -> SIDE_BY_SIDE.apply(3 - rank), "cb_nodes", "1"))
                .hasSize(1);
        assertThat(writes(SIDE_BY_SIDE, "cb_nodes", "1", "collective_buffering", "true"))
                .hasSize(1);
    }

    @Test
    void aFewRanksOfOneHostReadALocalDiskForThemselves() throws IOException {
        String type = Files.getFileStore(path.getParent()).type();
        assumeTrue(Fixtures.volume(type, 4096).isLocal(), "the temporary directory is on " + type);
        job.hostOf = rank -> "host";

        assertThat(reads(SHUFFLED)).hasSize(4);
        assertThat(reads(SHUFFLED, "romio_cb_read", "enable")).hasSize(1);
        assertThat(reads(SHUFFLED, "romio_ds_read", "disable")).hasSize(1);
        assertThat(writes(SHUFFLED)).hasSize(1);
    }

    @Test
    void overANetworkARoundIsReadInSeveralCalls(@TempDir Path mount) throws IOException {
        try (SlowFs slow = SlowFs.mount(mount, Duration.ZERO)) {
            path = slow.resolve("data");

            assertThat(reads(SHUFFLED, "cb_nodes", "1", "ind_rd_buffer_size", "400"))
                    .isEqualTo(ranges(0, 400, 400, 400, 800, 200));
        }
    }

    @Test
    void inAtomicModeEachRankLocksItsWholeSpan() {
        job.run(
                4,
                path,
                WRITE.and(CREATE),
                Info.of("romio_cb_write", "enable"),
                (rank, file) ->
                        file.setAtomic(true).then(file.writeAll(SHUFFLED.apply(rank), ByteBuffer.allocate(250))));

        assertThat(job.takeCalls(Kind.UNLOCK)).isEqualTo(ranges(0, 970, 10, 970, 20, 970, 30, 970));
    }

    @Test
    void sizeHintsShapeTheDomainsAndRounds() throws IOException {
        assertThat(writes(SHUFFLED, "cb_nodes", "1", "cb_buffer_size", "400"))
                .isEqualTo(ranges(0, 400, 400, 400, 800, 200));
        assertThat(writes(SHUFFLED, "cb_nodes", "2", "striping_unit", "384")).isEqualTo(ranges(0, 384, 384, 616));
        assertThat(writes(SHUFFLED, "romio_min_fdomain_size", "600")).isEqualTo(ranges(0, 600, 600, 400));
        assertThat(writes(SHUFFLED, "cb_nodes", "2", "cb_block_size", "300"))
                .isEqualTo(ranges(0, 300, 300, 300, 600, 300, 900, 100));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 99, 4095})
    void domainsAreDisjointAndCoverExactlyWhatIsWritten(long start) throws IOException {
        List<Range> calls = writes(
                rank -> SIDE_BY_SIDE.apply(rank).displacedBy(start), "romio_cb_write", "enable", "striping_unit", "64");

        assertThat(calls).hasSize(4);
        assertThat(View.of(calls).ranges()).containsExactly(new Range(start, 400));
        assertThat(calls.subList(1, 4)).allMatch(call -> call.offset() % 64 == 0);
    }

    @Test
    void writesGoAroundHolesUnlessWriteSievingIsAllowed() throws IOException {
        assertThat(writes(WITH_HOLES, "cb_nodes", "1")).isEqualTo(ranges(0, 40, 50, 40, 100, 40, 150, 40));
        assertThat(writes(WITH_HOLES, "cb_nodes", "1", "romio_ds_write", "enable"))
                .isEqualTo(ranges(0, 190));

        job.driver.on(Kind.LOCK).fail(Errno.ENOLCK);
        assertThat(writes(WITH_HOLES, "cb_nodes", "1", "romio_ds_write", "enable"))
                .hasSize(4);
    }

    @Test
    void anOverlapDoesNotHideAHoleAndTheHighestRankWins() throws IOException {
        List<Range> pieces = ranges(0, 20, 10, 20, 40, 10, 0, 0);

        assertThat(writes(rank -> View.of(List.of(pieces.get(rank))), "cb_nodes", "1"))
                .isEqualTo(ranges(0, 30, 40, 10));
    }

    @Test
    void aSparseReadSkipsLongHoles() throws IOException {
        Files.write(path, new byte[8 << 20]);
        Info info = Info.of("cb_nodes", "1", "romio_cb_read", "enable");

        job.run(
                2,
                path,
                READ,
                info,
                (rank, file) -> file.readAll(View.strided(rank * 20L, 10, 4 << 20), ByteBuffer.allocate(20)));

        assertThat(job.takeCalls(Kind.READ)).isEqualTo(ranges(0, 30, 4 << 20, 30));
    }

    @Test
    void stridesAbove4GibCostARoundEach() {
        long stride = (1L << 36) + 1;

        job.run(
                2,
                path,
                WRITE.and(CREATE),
                Info.of("cb_nodes", "1"),
                (rank, file) -> file.writeAll(View.strided(rank * 8L, 8, stride), ByteBuffer.allocate(24)));

        assertThat(job.takeCalls(Kind.WRITE)).isEqualTo(ranges(0, 16, stride, 16, 2 * stride, 16));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void ranksWithNothingTakePart(int idle) throws IOException {
        IntFunction<View> views = rank -> rank < idle ? View.of(List.of()) : SHUFFLED.apply(rank);

        assertThat(writes(views, "romio_cb_write", "enable", "cb_nodes", "1")).hasSize(idle == 4 ? 0 : 25);
        assertThat(reads(views, "romio_cb_read", "enable")).hasSize(idle == 4 ? 0 : 4);
    }

    @Test
    void overANetworkTheNextRoundIsWrittenWhileOneWaits() {
        Fault first =
                job.driver.on(Kind.WRITE).where(call -> call.offset() == 0).hold();
        Fault later =
                job.driver.on(Kind.WRITE).where(call -> call.offset() == 900).run(call -> {});

        CompletableFuture<?> done = CompletableFuture.runAsync(() -> job.run(
                4,
                "nfs:" + path,
                WRITE.and(CREATE),
                Info.of("cb_nodes", "1", "cb_buffer_size", "100"),
                (rank, file) -> file.writeAll(SHUFFLED.apply(rank), ByteBuffer.allocate(250))));
        later.awaitHits(1);

        assertThat(done).isNotDone();
        first.release();
        done.join();
    }

    @Test
    void aWriteAfterACancelledCollectiveIsNotOverwrittenByIt() throws IOException {
        List<ParallelFile> files = Flux.fromIterable(Group.inProcess(4))
                .flatMapSequential(group -> job.io.open(group, path.toString(), WRITE.and(CREATE), Info.empty()))
                .collectList()
                .block();
        Fault collective = job.driver.on(Kind.WRITE).times(1).hold();
        List<CompletableFuture<Long>> writes = IntStream.range(0, 4)
                .mapToObj(rank -> files.get(rank)
                        .writeAll(SHUFFLED.apply(rank), ByteBuffer.allocate(250))
                        .toFuture())
                .toList();
        collective.awaitHits(1);

        writes.get(0).cancel(false);
        CompletableFuture<?> retry =
                files.get(0).write(0, ByteBuffer.wrap(new byte[] {7})).toFuture();
        assertThatThrownBy(() -> retry.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        collective.release();
        retry.join();

        assertThat(Files.readAllBytes(path)[0]).isEqualTo((byte) 7);
        Flux.fromIterable(files).flatMap(file -> file.abort().onErrorComplete()).blockLast();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAggregatorHoldsAtMostFourBuffersEvenIfAllRanksOverlap(boolean write) throws IOException {
        int bufferBytes = 64 << 10;
        View same = View.strided(0, 63, 64, 16_384);
        Files.write(path, new byte[1 << 20]);
        LongAccumulator lent = new LongAccumulator(Math::max, 0);
        job.driver
                .on(Kind.READ, Kind.WRITE)
                .run(call -> lent.accumulate(job.io.stats().lentBufferBytes()));
        Info info = Info.of("cb_nodes", "1", "cb_buffer_size", "64k", "collective_buffering", "true");

        job.run(8, path, write ? WRITE : READ, info, (rank, file) -> {
            ByteBuffer buffer = ByteBuffer.allocateDirect((int) same.size());
            return write ? file.writeAll(same, buffer) : file.readAll(same, buffer);
        });

        assertThat(lent.get()).isBetween(1L, 4L * bufferBytes);
    }

    @Test
    void oneAggregatorsErrorFailsEveryRankAndNamesIt() {
        job.driver.on(Kind.WRITE).where(call -> call.offset() == 600).fail(Errno.ENOSPC);

        assertThat(job.failures(
                        4,
                        path,
                        WRITE.and(CREATE),
                        Info.of("cb_buffer_size", "100"),
                        (rank, file) -> file.writeAll(SHUFFLED.apply(rank), ByteBuffer.allocate(250))))
                .allSatisfy(failure -> {
                    assertThat(failure.errorClass()).isEqualTo(ErrorClass.NO_SPACE);
                    assertThat(failure).hasMessageContainingAll("rank 2", path + " at 600");
                });
    }

    @Test
    void theFileIsUsableAfterAFailedCollective() throws IOException {
        Files.write(path, CONTENT);
        job.driver.on(Kind.READ).nth(2).fail(Errno.EIO);
        Info info = Info.of("cb_buffer_size", "100", "romio_cb_read", "enable");

        job.run(4, path, READ, info, (rank, file) -> {
            ByteBuffer target = ByteBuffer.allocateDirect(250);
            return file.readAll(SHUFFLED.apply(rank), target)
                    .retry(1)
                    .doOnNext(count ->
                            assertThat(Fixtures.filled(target)).isEqualTo(Job.visible(CONTENT, SHUFFLED.apply(rank))));
        });

        assertThat(job.driver.calls(Kind.READ)).extracting(DriverCall::failure).anyMatch(failure -> failure != null);
    }

    @Test
    void onLustreEachStripeHasOneOwnerAndEachTargetAsManyClientsAsTheRatio() throws IOException {
        useLustreWithTwoTargetsAndStripesOf100();

        for (int ratio = 1; ratio <= 2; ratio++) {
            List<Long> calls = writesOfEachRank("romio_lustre_co_ratio", "" + ratio, "striping_unit", "512");

            assertThat(calls).isEqualTo(ratio == 1 ? List.of(5L, 5L, 0L, 0L) : List.of(3L, 3L, 2L, 2L));
            assertThat(job.takeCalls(Kind.WRITE)).allMatch(call -> call.offset() % 100 == 0 && call.length() == 100);
        }
    }

    @Test
    void onLustreOnlyLargePiecesThatKeepApartSkipTwoPhases() throws IOException {
        useLustreWithTwoTargetsAndStripesOf100();
        IntFunction<View> quarters = interleaved(4, 25, 1);

        assertThat(writes(quarters)).hasSize(1);
        assertThat(writes(quarters, "romio_lustre_coll_threshold", "25")).hasSize(1);
        assertThat(writes(quarters, "romio_lustre_coll_threshold", "24")).hasSize(4);
    }

    @Test
    void onLustreFillingHolesCanBeTurnedOffAlone() throws IOException {
        useLustreWithTwoTargetsAndStripesOf100();

        assertThat(writes(WITH_HOLES, "romio_ds_write", "enable")).isEqualTo(ranges(0, 90, 100, 90));
        assertThat(writes(WITH_HOLES, "romio_ds_write", "enable", "romio_lustre_ds_in_coll", "disable"))
                .hasSize(4);
    }

    @Test
    void craysMultiplierGivesEachTargetMoreAggregators() {
        useLustreWithTwoTargetsAndStripesOf100();

        assertThat(writesOfEachRank("cray_cb_nodes_multiplier", "2")).containsExactly(3L, 3L, 2L, 2L);
    }

    @Test
    void onLustreEachByteGoesByTheComponentThatItLiesIn() throws IOException {
        useLustre(Info.of("hintio_layout_components", "0:1:100,200:2:100,400:-1:200"));

        assertThat(writes(SHUFFLED)).isEqualTo(ranges(0, 300, 300, 100, 400, 200, 600, 200, 800, 200));
        assertThat(writesOfEachRank()).containsExactly(2L, 1L, 1L, 1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1000"})
    void onGpfsNoTwoAggregatorsShareABlock(String stripingUnit) throws IOException {
        prefix = "gpfs:";
        long block = Files.getFileStore(path.getParent()).getBlockSize();

        List<Range> calls = writes(interleaved(4, 10, block / 7), "striping_unit", stripingUnit);

        assertThat(calls).hasSize(4).allMatch(call -> call.offset() % block == 0);
    }

    private List<Long> writesOfEachRank(String... hints) {
        return job.run(
                4,
                prefix + path,
                WRITE.and(CREATE),
                Info.of(hints),
                (rank, file) -> file.writeAll(SHUFFLED.apply(rank), ByteBuffer.allocate(250))
                        .map(count -> file.stats().writes().calls()));
    }

    private void useLustreWithTwoTargetsAndStripesOf100() {
        useLustre(Info.of("striping_unit", "100", "striping_factor", "2"));
    }

    private void useLustre(Info layout) {
        job.close();
        FaultyDriver driver = Job.driver("posix");
        job = new Job(driver, driver.builder().component(new StandInLustre(layout)));
        prefix = "lustre:";
    }

    private List<Range> writes(IntFunction<View> views, String... hints) throws IOException {
        Files.write(path, CONTENT);
        job.run(
                4,
                prefix + path,
                WRITE,
                Info.of(hints),
                (rank, file) ->
                        file.writeAll(views.apply(rank), Fixtures.direct(Job.bytesOf(rank, views.apply(rank)))));
        assertThat(Files.readAllBytes(path)).isEqualTo(Job.written(CONTENT, 4, views));
        return job.takeCalls(Kind.WRITE);
    }

    private List<Range> reads(IntFunction<View> views, String... hints) throws IOException {
        Files.write(path, CONTENT);
        job.run(4, path, READ, Info.of(hints), (rank, file) -> {
            View view = views.apply(rank);
            ByteBuffer target = ByteBuffer.allocate((int) view.size());
            return file.readAll(view, target)
                    .doOnNext(count -> assertThat(Fixtures.filled(target)).isEqualTo(Job.visible(CONTENT, view)));
        });
        return job.takeCalls(Kind.READ);
    }

    private record StandInLustre(Info layout) implements FileSystemType, FileSystemType.Layouts {
        @Override
        public String name() {
            return "lustre";
        }

        @Override
        public int priority() {
            return 99;
        }

        @Override
        public boolean recognises(Volume volume) {
            return false;
        }

        @Override
        public Optional<Layouts> layouts() {
            return Optional.of(this);
        }

        @Override
        public boolean create(Path path, int permissions, Info striping) {
            return false;
        }

        @Override
        public Info read(Path path) {
            return layout;
        }
    }
}
