package io.hintio.groups.calls;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.groups.calls.Job.text;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.FilePointer;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.array.ElementType;
import io.hintio.array.Npy;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls that are subscribed to one after another, while those before them have not reached the file yet. */
class UnwaitedCallsTest extends OneFileFixture {
    private static final Modes NEW = READ_WRITE.and(CREATE);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final HintIO io = HintIO.create();

    @AfterEach
    void close() {
        io.close();
    }

    static Stream<Named<Function<ParallelFile, Mono<Long>>>> writes() {
        return Stream.of(
                Named.of("at an offset", file -> file.write(0, text("kept"))),
                Named.of("through a view", file -> file.write(View.contiguous(0), text("kept"))),
                Named.of("collective", file -> file.writeAll(View.contiguous(0), text("kept"))),
                Named.of("at the own pointer", file -> file.pointer().write(text("kept"))),
                Named.of("at the shared pointer", file -> file.sharedPointer().write(text("kept"))),
                Named.of("streamed", file -> file.write(Mono.fromSupplier(() -> text("kept")))),
                Named.of("streamed at an offset", file -> file.write(0, Mono.fromSupplier(() -> text("kept")))));
    }

    /** On the file's loop, no call can end between two subscriptions. */
    private static void together(ParallelFile file, Mono<?>... calls) {
        file.size().then(Mono.when(calls)).block(PATIENCE);
    }

    /** A call that takes several turns of the loop and changes nothing. */
    private static Mono<Void> slowCall(ParallelFile file) {
        return file.setAtomic(false);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteDoesNotPassASetSizeThatWaits(Function<ParallelFile, Mono<Long>> write) throws IOException {
        Files.writeString(path, "old content");
        ParallelFile file = io.open(path, READ_WRITE).block();

        together(file, slowCall(file), file.setSize(0), write.apply(file), file.settled());

        assertThat(path).hasContent("kept");
    }

    @Test
    void aStreamedReadDoesNotPassASetSizeThatWaits() throws IOException {
        Files.writeString(path, "old content");
        ParallelFile file = io.open(path, READ_WRITE).block();
        StringBuilder seen = new StringBuilder();
        Mono<Void> read =
                file.scan(StandardCharsets.UTF_8::decode).doOnNext(seen::append).then();

        together(file, slowCall(file), file.setSize(3), read);

        assertThat(seen).hasToString("old");
    }

    @Test
    void aHeaderThatIsStillToBeWrittenDoesNotWaitForTheSetSizeBehindIt() {
        ParallelFile file = io.open(path, NEW).block();

        together(file, Npy.create(file, ElementType.BYTE, ByteOrder.LITTLE_ENDIAN, 4), file.setSize(500));

        assertThat(path).content(StandardCharsets.ISO_8859_1).contains("NUMPY");
    }

    @Test
    void theCallsBehindASharedWriteKeepTheirOrder() {
        ParallelFile file = io.open(path, NEW.and(REPLACE)).block();

        together(file, file.sharedPointer().write(text("abcdef")), file.setSize(2), file.sync(), file.close());

        assertThat(path).hasContent("ab");
    }

    @Test
    void aSetInfoFollowsTheSetViewBeforeIt() {
        ParallelFile file = io.open(path, NEW).block();

        together(
                file,
                file.setView(View.contiguous(0), Info.of("romio_ds_read", "enable")),
                file.setInfo(Info.of("romio_ds_read", "disable")));

        assertThat(file.hints().toInfo().asMap()).containsEntry("romio_ds_read", "disable");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aSizeBeforeTheCloseIsAnswered(int size) {
        try (Job job = new Job(size)) {
            List<Long> sizes = job.onFile(
                    path,
                    NEW,
                    (rank, file) -> Mono.zip(
                                    file.sharedPointer().write(text("ab")),
                                    file.size(),
                                    file.close().thenReturn(0))
                            .map(results -> results.getT2()));
            assertThat(sizes).allMatch(bytes -> bytes >= 2);
        }
    }

    @Test
    void ranksThatAppendAndSyncAtOnceDoNotWaitForEachOther() {
        int rounds = 20;
        try (Job job = new Job(3)) {
            job.onFile(
                    path,
                    NEW.and(APPEND),
                    (rank, file) -> Flux.range(0, rounds)
                            .concatMap(round -> Mono.when(file.write(Mono.just(text("x"))), file.sync()))
                            .then()
                            .timeout(PATIENCE));
        }
        assertThat(path).hasContent("x".repeat(3 * rounds));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteThatIsCancelledWhileItWaitsKeepsTheOldFile(Function<ParallelFile, Mono<Long>> write) throws IOException {
        Files.writeString(path, "old");
        ParallelFile file = io.open(path, NEW.and(REPLACE)).block();

        together(file, slowCall(file), file.setSize(0), cancelled(write.apply(file)));

        assertThat(failureOf(file.close())).hasMessageContaining("the file is not whole");
        assertThat(path).hasContent("old");
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aRetryOfSuchAWriteLetsTheReplacementCommit(Function<ParallelFile, Mono<Long>> write) {
        ParallelFile file = io.open(path, NEW.and(REPLACE)).block();
        Mono<Long> call = write.apply(file);

        together(file, slowCall(file), file.setSize(0), cancelled(call));
        call.then(file.close()).block();

        assertThat(path).hasContent("kept");
    }

    @Test
    void anOrderedWriteThatIsCancelledAloneKeepsTheOldFile() throws IOException {
        Files.writeString(path, "old");
        ParallelFile file = io.open(path, NEW.and(REPLACE)).block();

        together(file, cancelled(file.sharedPointer().writeOrdered(text("new"))));

        assertThat(failureOf(file.close())).hasMessageContaining("the file is not whole");
        assertThat(path).hasContent("old");
    }

    private static Mono<Void> cancelled(Mono<?> call) {
        return Mono.fromRunnable(() -> {
            Disposable running = call.subscribe();
            running.dispose();
        });
    }

    @Test
    void aSeekToTheEndMovesAlthoughALaterOneIsCancelled() throws IOException {
        Files.writeString(path, "old");
        ParallelFile file = io.open(path, READ_WRITE).block();
        FilePointer pointer = file.pointer();

        together(file, pointer.seekToEnd(), cancelled(pointer.seekToEnd()));

        assertThat(pointer.position()).isEqualTo(3);
    }

    @Test
    void aShortReadDoesNotUndoALaterSeek() throws IOException {
        Files.writeString(path, "old");
        ParallelFile file = io.open(path, READ_WRITE).block();
        FilePointer pointer = file.pointer();

        together(
                file,
                slowCall(file),
                file.setSize(3),
                pointer.read(ByteBuffer.allocate(10)),
                Mono.fromRunnable(() -> pointer.seek(10)));

        assertThat(pointer.position()).isEqualTo(10);
    }

    @Test
    void aCollectiveTransferAloneSignalsOnTheLoop() {
        ParallelFile file = io.open(path, NEW).block();
        Thread caller = Thread.currentThread();

        for (int i = 0; i < 5000; i++) {
            Mono<Thread> signalling =
                    file.writeAll(View.contiguous(0), text("")).map(count -> Thread.currentThread());
            assertThat(signalling.block()).isNotSameAs(caller);
        }
    }
}
