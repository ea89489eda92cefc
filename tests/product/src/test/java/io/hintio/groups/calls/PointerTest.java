package io.hintio.groups.calls;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.SEQUENTIAL;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.groups.calls.Job.read;
import static io.hintio.groups.calls.Job.text;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.FilePointer;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.SharedPointer;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.View;
import io.hintio.testing.DriverCall.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class PointerTest extends OneFileFixture {
    private static final Modes NEW = READ_WRITE.and(CREATE);

    @Test
    void theIndividualPointerWalksTheViewAndStopsAtTheEndOfTheFile() throws IOException {
        Files.writeString(path, "..ab..cd..e");
        try (HintIO io = HintIO.create()) {
            ParallelFile file = io.open(path.toString(), READ).block();
            FilePointer pointer = file.pointer();
            pointer.seek(9);
            file.setView(View.strided(2, 2, 4)).block();

            assertThat(read(3, pointer::read).block()).isEqualTo("abc");
            assertThat(file.view().fileOffset(pointer.position())).isEqualTo(7);
            assertThat(read(10, pointer::read).block()).isEqualTo("de");
            assertThat(pointer.position()).isEqualTo(5);
            pointer.seek(1);
            assertThat(read(0, pointer::read).block()).isEmpty();
            assertThat(failureOf(pointer.write(text("x"))).errorClass()).isEqualTo(ErrorClass.READ_ONLY);
            assertThat(pointer.position()).isEqualTo(1);
            assertThat(pointer.seekToEnd().block()).isEqualTo(5);
            assertThatThrownBy(() -> pointer.seek(-1)).hasMessageContaining("the position -1 is outside the view");
            assertThat(read(2, target -> file.read(0, target)).block()).isEqualTo("..");
        }
    }

    @Test
    void aSeekToTheEndNeitherUndoesALaterMoveNorLetsALaterWriteLandOnOldBytes() throws IOException {
        Files.writeString(path, "old");
        try (HintIO io = HintIO.create()) {
            ParallelFile file = io.open(path, READ_WRITE).block();
            FilePointer pointer = file.pointer();
            // On the file's loop, no seek can end between two subscriptions.
            Mono<Long> onLoop = file.size();

            Mono<Void> unwaited = Mono.whenDelayError(pointer.seekToEnd(), pointer.write(text("x")));
            assertThat(failureOf(onLoop.then(unwaited))).hasMessageContaining("seekToEnd");
            assertThat(pointer.position()).isEqualTo(3);

            onLoop.then(Mono.when(pointer.seekToEnd(), Mono.fromRunnable(() -> pointer.seek(1))))
                    .block();
            assertThat(pointer.position()).isOne();

            Mono.when(pointer.seekToEnd(), file.setView(View.strided(0, 1, 2))).block();
            assertThat(pointer.position()).isZero();
        }
        assertThat(path).hasContent("old");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void closeWaitsForASharedWriteThatStandsBehindACollectiveCall(int size) {
        try (Job job = new Job(size)) {
            job.onFile(
                    path,
                    NEW.and(REPLACE),
                    (rank, file) -> Mono.when(
                            file.sharedPointer().writeOrdered(text("a")),
                            file.sharedPointer().write(text("b")),
                            file.close()));
        }

        assertThat(path).hasContent("a".repeat(size) + "b".repeat(size));
    }

    @Test
    void transfersInFlightTogetherGetSuccessiveRanges() {
        try (Job job = new Job(2)) {
            List<String> readBack = job.onFile(
                    path,
                    NEW,
                    (rank, file) -> file.setView(View.strided(rank, 1, 2))
                            .thenMany(Flux.just("a", "bc", "", "d")
                                    .flatMap(word ->
                                            file.pointer().writeAll(text(rank == 0 ? word : word.toUpperCase()))))
                            .then(Mono.fromRunnable(() -> file.pointer().seek(1)))
                            .then(read(8, file.pointer()::readAll)));
            assertThat(readBack).containsExactly("bcd", "BCD");
        }
        assertThat(path).hasContent("aAbBcCdD");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void transfersBehindAPendingViewGoThroughIt(int size) {
        try (Job job = new Job(size)) {
            job.onFile(
                    path,
                    NEW,
                    (rank, file) -> Mono.when(
                            file.pointer().writeAll(text(".".repeat(rank == 0 ? 1 + 4 * size : 0))),
                            file.setView(View.contiguous(1 + 4 * rank, 4)),
                            file.pointer().writeAll(text("a")),
                            file.pointer().write(text("b")),
                            file.pointer().write(text("c")),
                            file.pointer().writeAll(text("d"))));
        }

        assertThat(path).hasContent("." + "abcd".repeat(size));
    }

    @Test
    void transfersBehindAViewThatFailsWriteNothingAndThePointerStays() {
        try (Job job = new Job(2)) {
            List<Long> positions = job.onFile(path, NEW, (rank, file) -> {
                file.pointer().seek(3);
                return Mono.whenDelayError(
                                file.setView(View.contiguous(9), Info.of("cb_buffer_size", "large")),
                                file.pointer().writeAll(text("a")),
                                file.pointer().write(text("b")))
                        .onErrorComplete()
                        .then(Mono.fromSupplier(file.pointer()::position));
            });

            assertThat(positions).containsOnly(3L);
        }
        assertThat(path).isEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void sharedTransfersWaitForPendingCallsThatMoveThePointer(int size) {
        try (Job job = new Job(size)) {
            job.onFile(path, NEW, (rank, file) -> {
                SharedPointer pointer = file.sharedPointer();
                boolean last = rank == size - 1;
                return Mono.when(
                        pointer.writeOrdered(text(last ? "......" : "")),
                        pointer.seek(1),
                        last ? Mono.when(pointer.write(text("a")), pointer.write(text("b"))) : Mono.empty(),
                        pointer.writeOrdered(text(last ? "c" : "")),
                        last ? pointer.write(text("d")) : Mono.empty());
            });
        }

        assertThat(path).hasContent(".abcd.");
    }

    @Test
    void aViewMayBeEmptyOnSomeRanksAndOneThatIsTooShortFailsAll() {
        try (Job job = new Job(2)) {
            job.onFile(
                    path,
                    NEW,
                    (rank, file) -> file.setView(View.contiguous(0, 2L * rank))
                            .then(file.pointer().writeAll(text("ok".repeat(rank)))));
            job.allFail(
                    ErrorClass.ARG,
                    "rank 0",
                    rank -> rank.with(
                            path,
                            NEW,
                            file -> file.setView(View.contiguous(0, 2L * rank.number()))
                                    .then(file.pointer().writeAll(text("no")))));
        }
        assertThat(path).hasContent("ok");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void writesThroughTheSharedPointerNeverOverlapAndCloseWaitsForThem(int size) throws IOException {
        try (Job job = new Job(size)) {
            job.onFile(
                    path,
                    NEW,
                    (rank, file) -> Mono.fromRunnable(() -> IntStream.range(0, 100)
                            .forEach(i -> file.sharedPointer()
                                    .write(text((100 * rank + i) + "\n"))
                                    .subscribe())));
            assertThat(job.ranks())
                    .allMatch(rank -> rank.driver().calls(Kind.LOCK).isEmpty());
        }
        assertThat(Files.readAllLines(path))
                .map(Integer::valueOf)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 100 * size).boxed().toList());
        assertThat(directory.toFile().list()).containsExactly("f");
    }

    @Test
    void readsThroughTheSharedPointerDivideTheFile() throws IOException {
        Files.writeString(path, "aabbccdde");
        try (Job job = new Job(3)) {
            List<List<String>> parts = job.onFile(
                    path,
                    READ,
                    (rank, file) -> read(2, file.sharedPointer()::read)
                            .repeat()
                            .takeWhile(part -> !part.isEmpty())
                            .collectList());
            assertThat(parts).flatMap(own -> own).containsExactlyInAnyOrder("aa", "bb", "cc", "dd", "e");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"enable", "disable"})
    void orderedTransfersFollowRankOrderAndEarlierSharedOnes(String twoPhase) {
        try (Job job = new Job(4)) {
            List<String> readBack =
                    job.each(rank -> rank.with(path, NEW, Info.of("collective_buffering", twoPhase), file -> {
                        SharedPointer pointer = file.sharedPointer();
                        Mono<Long> header = rank.number() == 3 ? pointer.write(text("#")) : Mono.empty();
                        return Mono.when(
                                        header,
                                        pointer.writeOrdered(text(
                                                String.valueOf(rank.number()).repeat(rank.number()))))
                                .then(pointer.seek(2))
                                .then(read(2, pointer::readOrdered))
                                .zipWhen(part -> pointer.position(), (part, position) -> part + "@" + position);
                    }));
            assertThat(readBack).containsExactly("22@10", "33@10", "3@10", "@10");
        }
        assertThat(path).hasContent("#122333");
    }

    @Test
    void appendStartsBothPointersAtTheEndEvenOnARankThatHasNotOpenedTheFile() throws IOException {
        Files.writeString(path, "head");
        try (Job job = new Job(3)) {
            List<Long> positions = job.each(rank -> rank.with(
                    path,
                    WRITE.and(APPEND),
                    Info.of("romio_no_indep_rw", "true"),
                    file -> file.sharedPointer()
                            .writeOrdered(text("" + rank.number()))
                            .thenReturn(file.pointer().position())));
            assertThat(positions).containsOnly(4L);
            assertThat(job.onFile(
                            path, READ, (rank, file) -> file.sharedPointer().seekToEnd()))
                    .containsOnly(7L);
        }
        assertThat(path).hasContent("head012");
    }

    @Test
    void aSequentialFileTakesANewViewWhereTheSharedPointerStands() {
        try (Job job = new Job(2)) {
            job.onFile(
                    path,
                    WRITE.and(CREATE, SEQUENTIAL),
                    (rank, file) -> file.sharedPointer()
                            .writeOrdered(text("h" + rank))
                            .then(file.sharedPointer().position())
                            .flatMap(position ->
                                    file.setView(View.strided(file.view().fileOffset(position), 1, 2)))
                            .then(file.sharedPointer().writeOrdered(text("" + rank))));
        }
        assertThat(path).hasContent("h0h10\0" + "1");
    }

    @Test
    void aSequentialFileRefusesSeeksAndTheIndividualPointer() {
        try (Job job = new Job(2)) {
            Modes mode = WRITE.and(CREATE, SEQUENTIAL);
            job.allFail(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "SEQUENTIAL",
                    rank -> rank.with(path, mode, file -> file.sharedPointer().seek(0)));
            job.allFail(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "SEQUENTIAL",
                    rank -> rank.with(path, mode, file -> file.pointer().write(text("x"))));
            job.allFail(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "SEQUENTIAL",
                    rank -> rank.with(path, mode, file -> file.pointer().writeAll(text("x"))));
        }
    }

    @Test
    void aRefusedSharedTransferDoesNotMoveThePointer() {
        try (Job job = new Job(2)) {
            List<Long> positions = job.onFile(
                    path,
                    WRITE.and(CREATE),
                    (rank, file) -> file.setView(View.contiguous(0, 4))
                            .then(file.sharedPointer()
                                    .read(ByteBuffer.allocate(2))
                                    .onErrorComplete())
                            .then(file.sharedPointer().write(text("too long")).onErrorComplete())
                            .then(file.sharedPointer().position()));
            assertThat(positions).containsOnly(0L);
        }
    }
}
