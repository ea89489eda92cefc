package io.hintio.groups.calls;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.DELETE_ON_CLOSE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.groups.calls.Job.assertFailed;
import static io.hintio.groups.calls.Job.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.View;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

class CollectiveCallsTest extends OneFileFixture {
    private static final Modes NEW = READ_WRITE.and(CREATE);
    private static final Duration SLOW = Duration.ofMillis(100);

    @Test
    void aSyncFollowsAWriteAllThatWasNotWaitedForAndEndsOnlyAfterTheAggregators() {
        try (Job job = new Job(3)) {
            job.rank(0).driver().on(Kind.WRITE, Kind.SYNC).delay(SLOW);
            List<List<Kind>> endedOnAggregator = job.onFile(
                    path,
                    NEW,
                    (rank, file) -> Mono.when(file.writeAll(View.strided(rank, 1, 3), text("ab")), file.sync())
                            .then(Mono.fromSupplier(() ->
                                    job.rank(0).driver().calls(Kind.WRITE, Kind.SYNC, Kind.SYNC_DIRECTORY).stream()
                                            .filter(DriverCall::hasEnded)
                                            .map(DriverCall::kind)
                                            .toList())));
            assertThat(endedOnAggregator).containsOnly(List.of(Kind.WRITE, Kind.SYNC, Kind.SYNC_DIRECTORY));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, disable", "1, enable", "2, disable"})
    void transfersThatWereNotWaitedForKeepTheirOrderOnAnyNumberOfRanks(int size, String sieving) {
        int pieces = 2000;
        Info hints = Info.of("romio_ds_write", sieving).with("ind_wr_buffer_size", "512");
        try (Job job = new Job(size)) {
            List<String> seen = job.each(rank -> rank.with(path, NEW, hints, file -> {
                View all = View.strided(rank.number(), 1, 2, pieces);
                View last = all.slice(pieces - 1, 1);
                return Mono.zip(
                                file.writeAll(all, text("a".repeat(pieces))),
                                file.writeAll(last, text("b")),
                                Job.read(1, target -> file.readAll(last, target)),
                                file.writeAll(last, text("c")))
                        .map(results -> results.getT3());
            }));
            assertThat(seen).containsOnly("b");
        }
        assertThat(path).content().endsWith("c".repeat(size));
    }

    @Test
    void aloneAWriteStillFollowsASetSizeThatFollowsAWriteAll() {
        try (Job job = new Job(1)) {
            job.rank(0).driver().on(Kind.WRITE).where(call -> call.offset() > 0).delay(SLOW);
            job.onFile(
                    path,
                    NEW,
                    (rank, file) -> Mono.when(
                            file.writeAll(View.contiguous(1), text("gone")),
                            file.setSize(0),
                            file.write(0, text("kept"))));
        }
        assertThat(path).hasContent("kept");
    }

    @Test
    void theDeepestViewThatCanBeMadeCanBeTransferred() {
        try (Job job = new Job(2)) {
            List<String> read = job.onFile(path, NEW, (rank, file) -> {
                View deepest = IntStream.range(0, 128)
                        .mapToObj(piece -> View.contiguous(2L * piece + rank, 1))
                        .reduce(View::followedBy)
                        .orElseThrow();
                assertThatThrownBy(() -> deepest.followedBy(View.contiguous(999, 1)))
                        .hasMessageContaining("nested more than 128 deep");
                return file.writeAll(deepest, text(rank.toString().repeat(127)))
                        .then(Job.read(3, target -> file.read(deepest, target)));
            });
            assertThat(read).containsExactly("000", "111");
        }
        assertThat(path).hasContent("01".repeat(127));
    }

    @Test
    void aSyncOrCloseThatFailsOnOneRankFailsOnAll() {
        try (Job job = new Job(3)) {
            Fault quota = job.rank(1).driver().on(Kind.SYNC).fail(Errno.EDQUOT);
            job.allFail(
                    ErrorClass.QUOTA, "sync " + path + ": rank 1", rank -> rank.with(path, NEW, ParallelFile::sync));
            quota.release();
            job.rank(2).driver().on(Kind.CLOSE).fail(Errno.ENOSPC);
            job.allFail(
                    ErrorClass.NO_SPACE,
                    "close " + path + ": rank 2",
                    rank -> rank.with(path, NEW, file -> Mono.empty()));
        }
    }

    @Test
    void oneRankResizesAfterEveryRanksWrites() {
        try (Job job = new Job(3)) {
            job.rank(2).driver().on(Kind.WRITE).delay(SLOW);
            List<Long> sizes = job.onFile(
                    path,
                    NEW,
                    (rank, file) -> Mono.when(file.write(2L * rank, text("xx")), file.setSize(5))
                            .then(file.size()));
            assertThat(sizes).containsOnly(5L);
            assertThat(job.ranks())
                    .extracting(rank -> rank.driver().calls(Kind.RESIZE).size())
                    .containsExactly(1, 0, 0);
            assertThat(job.onFile(
                            path, NEW, (rank, file) -> file.preallocate(8192).then(file.size())))
                    .containsOnly(8192L);
        }
    }

    @Test
    void differingSizesChangeNothing() throws IOException {
        Files.writeString(path, "precious");
        try (Job job = new Job(2)) {
            job.allFail(
                    ErrorClass.NOT_SAME,
                    "rank 0 called setSize(0) but rank 1 called setSize(1)",
                    rank -> rank.with(path, NEW, file -> file.setSize(rank.number())));
        }
        assertThat(path).hasContent("precious");
    }

    @Test
    void setInfoChangesAllRanksOrNone() {
        try (Job job = new Job(3)) {
            List<ParallelFile> files = open(job, NEW);
            Function<Info, Function<Job.Rank, Mono<Object>>> unlikeOnRank2 = odd -> rank -> files.get(rank.number())
                    .setInfo(Info.of("ind_rd_buffer_size", "1k", "cb_buffer_size", "1M")
                            .withAll(rank.number() == 2 ? odd : Info.empty()))
                    .cast(Object.class);
            job.allFail(ErrorClass.INFO_VALUE, "rank 2", unlikeOnRank2.apply(Info.of("cb_buffer_size", "large")));
            job.allFail(
                    ErrorClass.NOT_SAME,
                    "cb_buffer_size is 1048576 on rank 0 but 2097152 on rank 2",
                    unlikeOnRank2.apply(Info.of("cb_buffer_size", "2M")));
            assertThat(files)
                    .extracting(file ->
                            file.hints().get("ind_rd_buffer_size").orElseThrow().value())
                    .containsOnly("4194304");

            job.each(unlikeOnRank2.apply(Info.of("ind_rd_buffer_size", "2k")));
            assertThat(files)
                    .extracting(file ->
                            file.hints().get("ind_rd_buffer_size").orElseThrow().value())
                    .containsExactly("1024", "1024", "2048");
        }
    }

    @Test
    void ranksInDifferentCallsGetNotSameAndCanGoOn() {
        try (Job job = new Job(2)) {
            List<ParallelFile> files = open(job, NEW);
            job.allFail(
                    ErrorClass.NOT_SAME,
                    "rank 0 called readAll but rank 1 called writeAll",
                    rank -> rank.number() == 0
                            ? files.get(0).readAll(View.contiguous(0), ByteBuffer.allocate(4))
                            : files.get(1).writeAll(View.contiguous(0), text("oops")));
            job.each(rank -> files.get(rank.number()).close());
        }
        assertThat(path).isEmptyFile();
    }

    @Test
    void aRankThatClosesEarlyLeavesNobodyWaiting() {
        try (Job job = new Job(3)) {
            job.allFail(
                    ErrorClass.NOT_SAME,
                    "rank 2 called close",
                    rank -> rank.with(
                            path,
                            NEW,
                            file -> rank.number() == 2
                                    ? Mono.empty()
                                    : file.sync().onErrorResume(first -> file.sync())));
            job.each(rank -> rank.group().barrier());
        }
    }

    @Test
    void aReplacementAppearsOnlyAfterEveryRankHasSynced() throws IOException {
        Files.writeString(path, "old");
        try (Job job = new Job(3)) {
            job.rank(2).driver().on(Kind.SYNC).delay(SLOW);
            List<String> seenAfterClose = job.each(rank -> rank.with(
                            path, WRITE.and(REPLACE), file -> file.write(rank.number(), text("" + rank.number())))
                    .then(Mono.fromCallable(() -> Files.readString(path))));
            assertThat(seenAfterClose).containsOnly("012");
            DriverCall rename = job.rank(0).driver().calls(Kind.RENAME).get(0);
            assertThat(job.ranks())
                    .allMatch(rank -> rank.driver().calls(Kind.SYNC).get(0).endedBefore(rename));
        }
        assertThat(directory.toFile().list()).containsExactly("f");
    }

    @Test
    void ifOneRanksWorkFailsTheOldFileStaysAndTheGroupLivesOn() throws IOException {
        Files.writeString(path, "old");
        try (Job job = new Job(3)) {
            List<Signal<Long>> outcomes = job.outcomes(rank -> rank.with(
                    path,
                    WRITE.and(REPLACE),
                    file -> rank.number() == 1
                            ? Mono.error(new ArithmeticException("the solver diverged"))
                            : file.write(0, text("new"))));
            assertThat(outcomes.get(1).getThrowable()).hasMessage("the solver diverged");
            assertFailed(outcomes.get(0), ErrorClass.CLOSED, "rank 1: the file was given up");
            assertFailed(outcomes.get(2), ErrorClass.CLOSED, "rank 1: the file was given up");
            job.each(rank -> rank.group().barrier());
        }
        assertThat(directory.toFile().list()).containsExactly("f");
        assertThat(path).hasContent("old");
    }

    @Test
    void deleteOnCloseRemovesTheFileOnceAfterTheLastRank() {
        try (Job job = new Job(3)) {
            List<Boolean> existed = job.onFile(
                    path,
                    NEW.and(DELETE_ON_CLOSE),
                    (rank, file) -> Mono.delay(SLOW.multipliedBy(rank)).map(late -> Files.exists(path)));
            assertThat(existed).containsOnly(true);
            assertThat(job.ranks())
                    .extracting(rank -> rank.driver().calls(Kind.DELETE).size())
                    .containsExactly(1, 0, 0);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aRankThatNeverArrivesIsNamedAndEveryDescriptorIsFreed() {
        try (Job job = new Job(List.of("a", "b", "c"), "2s", rank -> "posix", rank -> new String[0])) {
            List<ParallelFile> files = open(job, NEW);
            List<Signal<Long>> outcomes = job.outcomes(rank -> rank.number() == 1
                    ? Mono.empty()
                    : files.get(rank.number()).writeAll(View.contiguous(0), text("x")));
            assertFailed(outcomes.get(0), ErrorClass.GROUP_BROKEN, "rank 1 on b has not joined writeAll");
            assertFailed(outcomes.get(2), ErrorClass.GROUP_BROKEN, "rank 1 on b has not joined writeAll");
            job.allFail(
                    ErrorClass.GROUP_BROKEN,
                    "close " + path,
                    rank -> files.get(rank.number()).close());
            assertThat(job.ranks())
                    .allMatch(rank -> rank.driver().calls(Kind.CLOSE).size() == 1);
        }
    }

    @Test
    void aCancelledCallEndsTheOthersNamingItsRank() {
        try (Job job = new Job(3)) {
            List<ParallelFile> files = open(job, NEW);
            files.get(1).writeAll(View.contiguous(0), text("x")).subscribe().dispose();
            job.allFail(
                    ErrorClass.GROUP_BROKEN,
                    "rank 1 on node cancelled writeAll",
                    rank -> files.get(rank.number()).writeAll(View.contiguous(0), text("x")));
        }
    }

    @Test
    void closingTheInstanceDoesNotWaitForAnAbsentRank() {
        Job job = new Job(2);
        try {
            ParallelFile waiting = open(job, NEW).get(0);
            Mono<Long> write = Mono.fromFuture(
                    waiting.writeAll(View.contiguous(0), text("x")).toFuture());
            job.rank(0).io().closeAsync().onErrorComplete().block(Eventually.PATIENCE);
            assertThat(Fixtures.failureOf(write))
                    .hasMessageContaining("rank 0 on node gave up its file during writeAll");
        } finally {
            // Rank 0's close reports the write if that had begun, and a second close would throw it again.
            job.rank(1).io().close();
        }
    }

    @Test
    void inAtomicModeAReadSeesOneWriteWholeEvenAcrossPieces() {
        int length = 256;
        View pieces = View.strided(0, 64, 1 << 20);
        try (Job job = new Job(3)) {
            job.ranks()
                    .forEach(
                            rank -> rank.driver().on(Kind.WRITE).delay(call -> Duration.ofMillis(call.offset() >> 20)));
            List<List<String>> seen = job.onFile(
                    path,
                    NEW,
                    (rank, file) -> file.setAtomic(true)
                            .thenMany(Flux.range(0, 20)
                                    .concatMap(round -> file.write(
                                                    pieces,
                                                    text(String.valueOf(rank).repeat(length)))
                                            .then(Job.read(length, target -> file.read(pieces, target)))))
                            .collectList());
            assertThat(seen)
                    .flatMap(reads -> reads)
                    .hasSize(60)
                    .isSubsetOf("0".repeat(length), "1".repeat(length), "2".repeat(length));
        }
    }

    @Test
    void atomicModeNeedsAgreementAndLocks() {
        try (Job job = new Job(List.of("a", "a"), "5m", rank -> rank == 0 ? "posix" : "nio", rank -> new String[0])) {
            List<ParallelFile> files = open(job, NEW);
            job.allFail(
                    ErrorClass.NOT_SAME,
                    "setAtomic(true) but rank 1 called setAtomic(false)",
                    rank -> files.get(rank.number()).setAtomic(rank.number() == 0));
            job.allFail(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "rank 1: atomic mode needs byte-range locks",
                    rank -> files.get(rank.number()).setAtomic(true));
            assertThat(files).noneMatch(ParallelFile::isAtomic);
        }
    }

    private List<ParallelFile> open(Job job, Modes mode) {
        return job.each(rank -> rank.io().open(rank.group(), path.toString(), mode));
    }
}
