package io.hintio.promises;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Segment;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.vertx.FileWriteStream;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Operations that are subscribed to again, cancelled, or overlap in time. The sweep retries every scenario too. */
class RetryTest {
    private final Rig rig = new Rig("nio");
    private Path path;

    @BeforeEach
    void createFile(@TempDir Path directory) throws IOException {
        path = Files.writeString(directory.resolve("data"), "old");
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"posix", "nio"})
    void streamsThatAppendThroughTwoHandlesKeepEachOthersBytes(String driver) {
        try (Rig own = new Rig(driver)) {
            ParallelFile one = own.open(path, WRITE.and(APPEND));
            ParallelFile other = own.open(path, WRITE.and(APPEND));
            CompletableFuture<Void> begun = new CompletableFuture<>();
            Sinks.One<ByteBuffer> late = Sinks.one();
            CompletableFuture<Long> first = one.write(late.asMono().doOnSubscribe(subscription -> begun.complete(null)))
                    .toFuture();
            assertThat(begun).succeedsWithin(Eventually.PATIENCE);

            CompletableFuture<Long> second =
                    other.write(Mono.just(StandardCharsets.UTF_8.encode("B"))).toFuture();
            assertThat(Eventually.within(Duration.ofMillis(200), second::isDone))
                    .isFalse();
            late.tryEmitValue(StandardCharsets.UTF_8.encode("A"));

            assertThat(CompletableFuture.allOf(first, second)).succeedsWithin(Eventually.PATIENCE);
        }
        assertThat(path).hasContent("oldAB");
    }

    @Test
    void aRepeatedStreamCommitsAndAppendsOnce() {
        rig.io
                .withFile(
                        path.toString(),
                        WRITE.and(REPLACE),
                        file -> file.write(failingOnce("AAAA", "BB")).retry(1))
                .block();
        rig.io
                .withFile(
                        path.toString(),
                        WRITE.and(APPEND),
                        file -> file.write(failingOnce("CC", "D")).retry(1))
                .block();

        assertThat(path).hasContent("AAAABBCCD");
    }

    @Test
    void aStreamThatIsRepeatedOnlyInPartCommitsNothing() {
        Mono<Long> shorter = rig.io.withFile(
                path.toString(),
                WRITE.and(REPLACE),
                file -> file.write(failingOnce("AAAA")).onErrorResume(lost -> file.write(Flux.just(text("A")))));

        assertThat(Rig.failureOf(shorter.toFuture())).hasMessageContaining("the source failed");
        assertThat(path).hasContent("old");
    }

    @Test
    void aWriteBetweenTheFailedPiecesOfAViewRepairsNothing() {
        rig.driver.on(Kind.WRITE).nth(1).fail(Errno.EIO);
        Mono<Long> work = rig.io.withFile(
                path.toString(),
                WRITE.and(REPLACE),
                file -> file.write(View.strided(1, 1, 2), text("ab"))
                        .onErrorResume(lost -> file.write(View.strided(0, 1, 2), text("xyz"))));

        assertThat(Rig.failureOf(work.toFuture()).errno()).contains(Errno.EIO);
        assertThat(path).hasContent("old");
    }

    @Test
    void thousandsOfCancelledWritesCountAsRepeatedEvenIfSomeFailedLate() {
        ParallelFile file = rig.open(path, WRITE.and(REPLACE));
        Fault hold = rig.driver.on(Kind.WRITE).hold();
        rig.driver.on(Kind.WRITE).nth(1).fail(Errno.EIO);
        List<Mono<Long>> writes =
                IntStream.range(0, 3000).mapToObj(i -> file.write(i, text("x"))).toList();
        List<CompletableFuture<Long>> first =
                writes.stream().map(Mono::toFuture).toList();
        hold.awaitHits(1);
        first.forEach(write -> write.cancel(false));
        hold.release();

        Flux.merge(writes).then(file.close()).block();
        assertThat(path).hasContent("x".repeat(3000));
    }

    @Test
    void streamsWithoutAnOffsetGoInTheOrderOfTheirSubscriptions() {
        ParallelFile file = rig.open(path, WRITE.and(APPEND));
        Sinks.Many<ByteBuffer> slow = Sinks.many().unicast().onBackpressureBuffer();
        CompletableFuture<Long> first = file.write(slow.asFlux()).toFuture();
        CompletableFuture<Long> cancelled = file.write(Flux.just(text("never"))).toFuture();
        CompletableFuture<Long> last = file.write(Flux.just(text("BB"))).toFuture();
        cancelled.cancel(false);
        slow.tryEmitNext(text("AAAA")).orThrow();
        slow.tryEmitComplete().orThrow();

        assertThat(List.of(Rig.await(first), Rig.await(last))).containsExactly(4L, 2L);
        assertThat(path).hasContent("oldAAAABB");
    }

    @Test
    void vertxStreamsWithoutAnOffsetDoNotInterleave() {
        Vertx vertx = Vertx.vertx();
        try {
            ParallelFile file = rig.open(path, WRITE.and(APPEND));
            FileWriteStream first = FileWriteStream.of(vertx, file);
            first.write(Buffer.buffer("A")).await();
            Future<Void> second = FileWriteStream.of(vertx, file).end(Buffer.buffer("B"));
            first.write(Buffer.buffer("A")).await();
            first.end(Buffer.buffer("A")).await();
            second.await();

            assertThat(path).hasContent("oldAAAB");
        } finally {
            vertx.close().await();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRetryThroughAPointerGetsItsOwnRangeBack(boolean shared) {
        ParallelFile file = rig.open(path, WRITE.and(REPLACE));
        Function<ByteBuffer, Mono<Long>> write = shared ? file.sharedPointer()::write : file.pointer()::write;
        Fault hold = rig.driver.on(Kind.WRITE).nth(1).hold();
        Mono<Long> slow = write.apply(text("AA"));
        CompletableFuture<Long> firstAttempt = slow.toFuture();
        hold.awaitHits(1);
        write.apply(text("BB")).block();
        firstAttempt.cancel(false);
        hold.release();

        slow.then(write.apply(text("CC"))).then(file.close()).block();
        assertThat(path).hasContent("AABBCC");
    }

    @Test
    void aRetryOfReadFullyPutsEachByteInItsPlace() {
        ParallelFile file = rig.open(path, READ_WRITE);
        ByteBuffer target = ByteBuffer.allocate(5);
        Mono<Long> read = file.readFully(List.of(new Segment(0, target)));

        assertThat(read.onErrorResume(tooShort -> file.write(3, text("er")).then(read))
                        .block())
                .isEqualTo(5);
        assertThat(target.flip()).isEqualTo(text("older"));
    }

    @Test
    void aRetriedReadEndsOnlyWhenItsFirstAttemptHasLeftTheBuffer() {
        ParallelFile file = rig.open(path, READ);
        Fault hold = rig.driver.on(Kind.READ).nth(1).hold();
        Mono<Long> read = file.read(0, ByteBuffer.allocateDirect(3));
        CompletableFuture<Long> firstAttempt = read.toFuture();
        hold.awaitHits(1);
        firstAttempt.cancel(false);
        CompletableFuture<Long> retry = read.toFuture();
        file.size().block();
        hold.release();

        assertThat(Rig.await(retry)).isEqualTo(3);
        List<DriverCall> reads = rig.driver.calls(Kind.READ);
        assertThat(reads.get(0).endedBefore(reads.get(1))).isTrue();
    }

    @Test
    void aWriterWaitsForACancelledOneOfTheSameName() {
        Fault hold = rig.driver.on(Kind.WRITE).nth(1).hold();
        CompletableFuture<Long> first = rig.io
                .withFile(path.toString(), WRITE, file -> file.write(0, text("first attempt")))
                .toFuture();
        hold.awaitHits(1);
        first.cancel(false);
        CompletableFuture<Long> second = rig.io
                .withFile(path.toString(), WRITE.and(Mode.TRUNCATE), file -> file.write(0, text("second")))
                .toFuture();
        assertThat(rig.io.withFile(path.toString(), READ, ParallelFile::size).block())
                .isEqualTo(3);
        hold.release();

        assertThat(Rig.await(second)).isEqualTo(6);
        assertThat(path).hasContent("second");
    }

    @Test
    void aWriteAfterACancelledCollectiveWriteWins() {
        ParallelFile file = openTogether(Info.of("romio_cb_write", "disable")).get(0);

        file.size()
                .flatMap(size -> {
                    file.writeAll(View.contiguous(0), text("first")).toFuture().cancel(false);
                    return file.write(0, text("retry"));
                })
                .then(file.settled())
                .block();

        assertThat(path).hasContent("retry");
    }

    @Test
    void aWriteThatAnotherRankCouldStillOverwriteIsRefused() {
        List<ParallelFile> files = openTogether(Info.of("romio_cb_write", "enable", "cb_nodes", "1"));
        Fault hold = rig.driver.on(Kind.WRITE).nth(1).hold();
        CompletableFuture<Long> aggregator =
                files.get(0).writeAll(View.contiguous(0), text("AA")).toFuture();
        CompletableFuture<Long> client =
                files.get(1).writeAll(View.contiguous(2), text("BB")).toFuture();
        hold.awaitHits(1);
        client.cancel(false);

        assertThat(Rig.failureOf(files.get(1).write(2, text("CC")).toFuture()))
                .hasMessageContaining("another rank may still");
        assertThat(files.get(1).write(4, text("DD")).block()).isEqualTo(2);
        hold.release();
        assertThat(Rig.failureOf(aggregator).errorClass()).isEqualTo(ErrorClass.GROUP_BROKEN);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRankThatCancelledAndOpensTheFileAgainIsNotOverwrittenByItsAggregator(boolean aborts) {
        List<ParallelFile> files = openTogether(Info.of("romio_cb_write", "enable", "cb_nodes", "1"));
        Fault hold = rig.driver.on(Kind.WRITE).nth(1).hold();
        CompletableFuture<Long> aggregator =
                files.get(0).writeAll(View.contiguous(0), text("AA")).toFuture();
        CompletableFuture<Long> client =
                files.get(1).writeAll(View.contiguous(2), text("BB")).toFuture();
        hold.awaitHits(1);
        client.cancel(false);

        CompletableFuture<Long> again = (aborts
                        ? files.get(1).abort()
                        : files.get(1).close())
                .onErrorComplete()
                .then(rig.io.withFile(path, READ_WRITE, file -> file.write(2, text("CC"))))
                .toFuture();
        assertThat(Eventually.within(Duration.ofMillis(300), again::isDone)).isFalse();
        hold.release();

        Rig.await(again);
        Rig.failureOf(aggregator);
        assertThat(path).hasContent("AACC");
    }

    private List<ParallelFile> openTogether(Info hints) {
        return Flux.fromIterable(Group.inProcess(2))
                .flatMapSequential(rank -> rig.io.open(rank, path.toString(), READ_WRITE, hints))
                .collectList()
                .block();
    }

    private static Flux<ByteBuffer> failingOnce(String... pieces) {
        AtomicBoolean failed = new AtomicBoolean();
        return Flux.just(pieces)
                .map(RetryTest::text)
                .concatWith(
                        Mono.defer(() -> failed.getAndSet(true) ? Mono.empty() : Mono.error(new IOException("once"))));
    }

    private static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.US_ASCII));
    }
}
