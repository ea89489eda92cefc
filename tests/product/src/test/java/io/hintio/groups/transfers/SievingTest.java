package io.hintio.groups.transfers;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.UNIQUE_OPEN;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.groups.transfers.Job.ranges;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Range;
import io.hintio.core.Segment;
import io.hintio.core.View;
import io.hintio.spi.Capability;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class SievingTest {
    private static final byte[] CONTENT = Fixtures.randomBytes(4 << 20, 1);
    private static final View DENSE = View.strided(0, 100, 200, 10);
    private static final View MANY = View.strided(0, 100, 2000, 1000);
    private static final Info UNSIEVED_READS = Info.of("romio_ds_read", "disable");
    private static final Info SIEVED_WRITES = Info.of("romio_ds_write", "enable");

    private Job job;
    private Path path;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        path = Files.write(directory.resolve("data"), CONTENT);
        job = new Job(Job.driver("posix"));
    }

    @AfterEach
    void stop() {
        job.close();
    }

    @Test
    void aReadIsOneCallForEachWindow() {
        View view = View.strided(4096, 4096, 8192, 512);

        assertThat(reads(view))
                .as("the calls of 256 KiB that suit a local disk")
                .hasSize(16);
        assertThat(reads(view, "ind_rd_buffer_size", "4M")).isEqualTo(ranges(4096, (4 << 20) - 4096));
        assertThat(reads(view, "romio_ds_read", "disable"))
                .isEqualTo(view.ranges().toList());
    }

    @Test
    void automaticLeavesSparsePiecesAloneAndEnableDoesNot() {
        View sparse = View.strided(0, 10, 200_000, 2);

        assertThat(reads(sparse)).isEqualTo(sparse.ranges().toList());
        assertThat(reads(sparse, "romio_ds_read", "enable")).isEqualTo(ranges(0, 200_010));
    }

    @Test
    void automaticBridgesWiderGapsWhereACallCrossesTheNetwork() {
        View view = View.strided(0, 10, 80_000, 4);
        ParallelFile file = job.io.open("nfs:" + path, READ).block();

        file.read(view, ByteBuffer.allocate(40)).block();

        assertThat(job.takeCalls(Kind.READ)).isEqualTo(ranges(0, 240_010));
    }

    @Test
    void severalWindowsAreInFlight() {
        ParallelFile file = open(READ, Info.of("ind_rd_buffer_size", "400"));
        Fault held = job.driver.on(Kind.READ).hold();

        CompletableFuture<Long> read =
                file.read(DENSE, ByteBuffer.allocate(1000)).toFuture();
        held.awaitHits(2).release();

        assertThat(read.join()).isEqualTo(1000);
    }

    @Test
    void theCountAtTheEndOfTheFileIsTrue() {
        ByteBuffer target = ByteBuffer.allocate(20);

        long count = open(READ, Info.empty())
                .read(View.strided(CONTENT.length - 10, 4, 8), target)
                .block();

        assertThat(count).isEqualTo(6);
        assertThat(target.position()).isEqualTo(6);
    }

    @Test
    void aWindowThatTakesSeveralCallsSkipsTheGapsBetweenThemAndStopsAtTheEndOfTheFile() {
        View view = View.strided(CONTENT.length - 700_000, 70_000, 100_000);
        ByteBuffer target = ByteBuffer.allocate(1 << 20);
        ByteBuffer expected = ByteBuffer.allocate(7 * 70_000);
        for (int at = CONTENT.length - 700_000; at < CONTENT.length; at += 100_000) {
            expected.put(CONTENT, at, 70_000);
        }

        open(READ, Info.of("romio_ds_read", "enable")).read(view, target).block();

        assertThat(target.flip()).isEqualTo(expected.flip());
        assertThat(job.takeCalls(Kind.READ).get(0)).isEqualTo(new Range(view.fileOffset(0), 256 << 10));
        assertThat(reads(View.strided(0, 10, 1 << 20, 2), "romio_ds_read", "enable"))
                .isEqualTo(ranges(0, 10, 1 << 20, 10));
    }

    @Test
    void aCancelledReadLeavesAHeapBufferAloneWhenItsCallEnds() {
        ParallelFile file = open(READ, Info.empty());
        ByteBuffer target = ByteBuffer.allocate(1000);
        Fault held = job.driver.on(Kind.READ).hold();
        CompletableFuture<Long> read = file.read(DENSE, target).toFuture();
        held.awaitHits(1);

        read.cancel(false);
        held.release();
        file.settled().block();

        assertThat(target.array()).containsOnly(0);
    }

    @Test
    void manySeparatePiecesAreEachMovedOnceUpToTheEndOfTheFile() throws IOException {
        View pastTheEnd = View.strided(7, 1000, 3000, 2000);
        ByteBuffer target = ByteBuffer.allocate((int) pastTheEnd.size());

        open(READ, UNSIEVED_READS).read(pastTheEnd, target).block();
        write(open(WRITE, Info.empty()), MANY);

        assertThat(Fixtures.filled(target)).isEqualTo(Job.visible(CONTENT, pastTheEnd));
        assertThat(job.takeCalls(Kind.WRITE)).isEqualTo(MANY.ranges().toList());
    }

    @Test
    void tinyWindowsDoNotShrinkTheCallsOfTheLargeOnesAfterThem() {
        Stream<Range> tiny = LongStream.range(0, 4)
                .boxed()
                .flatMap(pair -> View.strided(pair * 100_000, 8, 16, 2).ranges());
        View view = View.of(
                Stream.concat(tiny, View.strided(1 << 20, 100, 200, 5000).ranges())
                        .toList());

        assertThat(reads(view)).hasSize(4 + 4);
    }

    @Test
    void theFirstOfManyPiecesThatFailsEndsTheWrite() {
        ParallelFile file = open(WRITE, Info.empty());
        job.driver.on(Kind.WRITE).nth(300).fail(Errno.ENOSPC);

        assertThatThrownBy(file.write(MANY, ByteBuffer.allocate((int) MANY.size()))::block)
                .hasMessageContaining("ENOSPC");
        assertThat(job.takeCalls(Kind.WRITE)).hasSize(300);
    }

    @Test
    void aCancelledReadOfManyPiecesMakesNoFurtherCallAndLeavesAHeapBufferAlone() {
        ParallelFile file = open(READ, UNSIEVED_READS);
        ByteBuffer target = ByteBuffer.allocate((int) MANY.size());
        Fault held = job.driver.on(Kind.READ).hold();
        CompletableFuture<Long> read = file.read(MANY, target).toFuture();
        held.awaitHits(1);

        read.cancel(false);
        held.release();
        file.settled().block();

        assertThat(target.array()).containsOnly(0);
        assertThat(held.hits()).isLessThanOrEqualTo(2);
    }

    @Test
    void piecesThatAreNotCachedAreReadManyAtATime() {
        ParallelFile file = open(READ, UNSIEVED_READS);
        job.driver.on(Kind.READ).times(20).delay(Duration.ofMillis(2));
        Fault held =
                job.driver.on(Kind.READ).where(call -> call.offset() > 100_000).hold();

        CompletableFuture<Long> read =
                file.read(MANY, ByteBuffer.allocateDirect((int) MANY.size())).toFuture();
        held.awaitHits(16).release();

        assertThat(read.join()).isEqualTo(MANY.size());
    }

    @Test
    void aBatchMayBeUnorderedOverlapAndPassTheEnd() {
        List<Range> wanted = ranges(5000, 100, 0, 50, 20, 50, 20, 50, CONTENT.length - 3, 10, 1L << 40, 10, 7, 0);
        List<Segment> segments = wanted.stream()
                .map(range -> new Segment(range.offset(), ByteBuffer.allocate((int) range.length())))
                .toList();

        assertThat(open(READ, Info.empty()).read(segments).block()).isEqualTo(253);

        for (Segment segment : segments) {
            View view = View.contiguous(segment.offset(), segment.buffer().capacity());
            assertThat(Fixtures.filled(segment.buffer())).isEqualTo(Job.visible(CONTENT, view));
        }
    }

    @Test
    void smallNeighboursInABatchShareACallAndLargeOnesDoNot() {
        ParallelFile file = open(WRITE, Info.empty());

        for (int size : new int[] {100, 100_000}) {
            file.write(IntStream.range(0, 3)
                            .mapToObj(i -> new Segment((long) i * size, ByteBuffer.allocate(size)))
                            .toList())
                    .block();
            assertThat(job.takeCalls(Kind.WRITE)).hasSize(size == 100 ? 1 : 3);
        }
    }

    @Test
    void overlappingWritesAndAViewThatIsTooShortAreRefusedBeforeAnyCall() {
        ParallelFile file = open(WRITE, Info.empty());
        List<Segment> overlapping =
                List.of(new Segment(9, ByteBuffer.allocate(5)), new Segment(0, ByteBuffer.allocate(10)));

        assertThat(failureOf(file.write(overlapping))).hasMessageContaining("both write the byte at 9");
        assertThat(failureOf(file.write(DENSE, ByteBuffer.allocate(1001))).errorClass())
                .isEqualTo(ErrorClass.ARG);
        assertThat(job.driver.calls(Kind.WRITE)).isEmpty();
    }

    @Test
    void byDefaultAWriteTouchesOnlyItsOwnBytesAndTakesNoLock() throws IOException {
        write(open(READ_WRITE, Info.empty()), DENSE);

        assertThat(job.driver.calls(Kind.READ, Kind.LOCK)).isEmpty();
        assertThat(job.takeCalls(Kind.WRITE)).isEqualTo(DENSE.ranges().toList());
    }

    @Test
    void automaticSievesWritesUnderUniqueOpenUnlessDisabled() throws IOException {
        write(open(WRITE.and(UNIQUE_OPEN), Info.empty()), DENSE);
        assertThat(job.takeCalls(Kind.WRITE)).isEqualTo(ranges(0, 1900));

        write(open(WRITE.and(UNIQUE_OPEN), Info.of("romio_ds_write", "disable")), DENSE);
        assertThat(job.takeCalls(Kind.WRITE)).hasSize(10);
    }

    @Test
    void aSievedWriteReadsAndWritesEachWindowUnderItsLock() throws IOException {
        write(open(WRITE, SIEVED_WRITES.with("ind_wr_buffer_size", "1000")), DENSE);

        for (Range window : ranges(0, 900, 1000, 900)) {
            assertThat(job.driver.calls(Kind.LOCK, Kind.READ, Kind.WRITE, Kind.UNLOCK))
                    .filteredOn(call -> call.range().equals(window))
                    .extracting(DriverCall::kind)
                    .containsExactly(Kind.LOCK, Kind.READ, Kind.WRITE, Kind.UNLOCK);
        }
        assertThat(job.takeCalls(Kind.WRITE)).hasSize(2);
    }

    @Test
    void gapsPastTheOldEndAreZerosAndAWindowEndingOnAPieceAddsNoEmptyCall() throws IOException {
        ParallelFile file = open(READ_WRITE, SIEVED_WRITES.with("ind_wr_buffer_size", "1900"));
        file.read(DENSE, ByteBuffer.allocate(1000)).block(); // Leaves old bytes in the pool.

        write(file, DENSE.displacedBy(CONTENT.length - 150));

        assertThat(job.takeCalls(Kind.WRITE)).hasSize(1);
    }

    @Test
    void sievedAndPlainWritersOfNeighbouringBlocksLoseNothing() throws IOException {
        IntFunction<View> views = rank -> Job.interleaved(4, 37, 20).apply(rank).displacedBy(1001);
        job.driver.on(Kind.WRITE).where(call -> call.length() > 37).delay(Duration.ofMillis(5));

        job.run(4, path, WRITE, SIEVED_WRITES.with("ind_wr_buffer_size", "700"), (rank, file) -> {
            View view = views.apply(rank);
            ByteBuffer bytes = ByteBuffer.wrap(Job.bytesOf(rank, view));
            return rank > 0
                    ? file.write(view, bytes)
                    : Flux.range(0, 20)
                            .concatMap(i -> file.write(view.fileOffset(i * 37L), bytes.slice(i * 37, 37)))
                            .last();
        });

        assertThat(path).hasBinaryContent(Job.written(CONTENT, 4, views));
    }

    @Test
    void locksThatDoNotExcludeLoseNothingByDefault() {
        IntFunction<View> views = Job.interleaved(2, 37, 20);
        job.driver.on(Kind.LOCK).answer(call -> 1L);
        job.driver.on(Kind.WRITE).delay(Duration.ofMillis(2));

        job.run(
                2,
                path,
                READ_WRITE,
                Info.empty(),
                (rank, file) -> file.write(views.apply(rank), ByteBuffer.wrap(Job.bytesOf(rank, views.apply(rank)))));

        assertThat(path).hasBinaryContent(Job.written(CONTENT, 2, views));
    }

    @Test
    void whereLocksFailItWritesPieceByPieceAndSaysSo() throws IOException {
        job.driver.on(Kind.LOCK).fail(Errno.ENOSYS);

        assertWritesEachPieceAndReports(SIEVED_WRITES.with("ind_wr_buffer_size", "500"));
    }

    @Test
    void aDriverWithoutLocksSievesOnlyUnderUniqueOpen() throws IOException {
        job.close();
        job = new Job(Job.driver("posix").without(Capability.RANGE_LOCKS));
        assertWritesEachPieceAndReports(SIEVED_WRITES);

        write(open(WRITE.and(UNIQUE_OPEN), SIEVED_WRITES), DENSE);

        assertThat(job.takeCalls(Kind.WRITE)).hasSize(1);
    }

    @Test
    void aWindowThatCannotBeReadIsNotWritten() {
        job.driver.on(Kind.READ).fail(Errno.EIO);

        assertThat(failureOf(open(WRITE, SIEVED_WRITES).write(DENSE, ByteBuffer.allocate(1000)))
                        .errno())
                .contains(Errno.EIO);
        assertThat(path).hasBinaryContent(CONTENT);
        assertThat(job.driver.calls(Kind.UNLOCK)).hasSize(1);
    }

    @Test
    void atomicModeHoldsOneLockOnTheWholeSpan() throws IOException {
        ParallelFile file = open(READ_WRITE, Info.empty());
        file.setAtomic(true).block();

        write(file, DENSE);

        assertThat(job.takeCalls(Kind.LOCK)).isEqualTo(ranges(0, 1900));
    }

    @Test
    void stridesAbove4GibReachTheirPlacesInASparseFile() {
        View view = View.strided((1L << 31) + 3, 5, (1L << 32) + 1, 3);
        ParallelFile file =
                job.io.open(path + ".sparse", READ_WRITE.and(CREATE)).block();
        Bytes<?> read = Bytes.allocateElasticDirect();

        file.write(view, Bytes.wrapForRead(Job.bytesOf(0, view))).block();
        file.read(view, read, 15).block();

        assertThat(job.takeCalls(Kind.WRITE)).isEqualTo(view.ranges().toList());
        assertThat(read.toByteArray()).isEqualTo(Job.bytesOf(0, view));
        read.releaseLast();
    }

    private void assertWritesEachPieceAndReports(Info info) throws IOException {
        ParallelFile file = open(WRITE, info);

        write(file, DENSE);

        assertThat(job.takeCalls(Kind.WRITE)).isEqualTo(DENSE.ranges().toList());
        Hint hint = file.hints().get("romio_ds_write").orElseThrow();
        assertThat(hint.status()).isEqualTo(Hint.Status.UNUSED);
        assertThat(hint.reason()).contains("locks");
    }

    private ParallelFile open(Modes mode, Info info) {
        return job.io.open(path.toString(), mode, info).block();
    }

    private List<Range> reads(View view, String... hints) {
        ByteBuffer target = ByteBuffer.allocateDirect((int) view.size());
        open(READ, Info.of(hints)).read(view, target).block();
        assertThat(Fixtures.filled(target)).isEqualTo(Job.visible(CONTENT, view));
        return job.takeCalls(Kind.READ);
    }

    private void write(ParallelFile file, View view) throws IOException {
        byte[] before = Files.readAllBytes(path);
        file.write(view, ByteBuffer.wrap(Job.bytesOf(0, view))).block();
        assertThat(Files.readAllBytes(path)).isEqualTo(Job.written(before, 1, rank -> view));
    }
}
