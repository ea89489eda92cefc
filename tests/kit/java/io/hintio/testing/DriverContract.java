package io.hintio.testing;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Fixtures.joined;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/**
 * What every driver must do: the tests of streams here, and those inherited. A subclass names the driver. For storage
 * without a mount it also overrides {@code place}, {@code nameOf} and perhaps {@code settings}.
 */
public abstract class DriverContract extends TransferContract {
    @Test
    void randomTransfersGiveWhatAByteArrayGives() throws IOException {
        new Exerciser(io, at("model"), seen("model"), Effort.SEED).run(Effort.of(60, 5000));
    }

    @Test
    void aCallerThatBlocksReadsWhatItWrote() throws IOException {
        byte[] bytes = Fixtures.randomBytes(300_000, 4);
        ByteBuffer tail = ByteBuffer.allocate(100);

        try (BlockingFile file = BlockingFile.open(io, at("a"), WRITE.and(CREATE), Info.empty())) {
            file.write(0, ByteBuffer.wrap(bytes, 0, 10));
            file.write(10, ByteBuffer.wrap(bytes, 10, bytes.length - 10));
        }
        try (BlockingFile file = BlockingFile.open(io, at("a"), READ, Info.empty())) {
            assertThat(file.size()).isEqualTo(bytes.length);
            assertThat(file.readAt(bytes.length - 50, tail)).isEqualTo(50);
        }

        assertThat(content("a")).isEqualTo(bytes).endsWith(Fixtures.filled(tail));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8191, 8192, 8193, 300_000})
    void streamGivesTheFileInBuffersOfTheHintedSize(int length) throws IOException {
        byte[] bytes = given("a", length);
        ParallelFile file = open("a", READ, "ind_rd_buffer_size", "8k");

        assertThat(joined(file.stream())).isEqualTo(bytes);
        assertThat(file.scan(ByteBuffer::remaining).reduce(0, Math::max).block())
                .isEqualTo(Math.min(length, 8192));
    }

    @Test
    void streamOfARangeStopsAtItsEndOrTheFiles() throws IOException {
        byte[] bytes = given("a", 100_000);
        ParallelFile file = open("a", READ, "ind_rd_buffer_size", "4k");

        assertThat(joined(file.stream(10, 50_000))).isEqualTo(Arrays.copyOfRange(bytes, 10, 50_010));
        assertThat(joined(file.stream(99_990, 50))).isEqualTo(Arrays.copyOfRange(bytes, 99_990, 100_000));
        assertThat(joined(file.stream(200_000, Long.MAX_VALUE))).isEmpty();
    }

    @Test
    void streamSeesWhatAnotherWriterAddedSinceTheOpen() throws IOException {
        given("a", 10);
        ParallelFile file = open("a", READ);

        byte[] grown = given("a", 3_000_000);

        assertThat(joined(file.stream())).isEqualTo(grown);
    }

    @ParameterizedTest
    @CsvSource({"random, 1", "read_mostly, 4", "sequential, 8"})
    void accessStyleSetsHowFarReadsRunAheadOfDemand(String style, int buffers) throws IOException {
        given("a", 1 << 20);
        ParallelFile file = open("a", READ, "ind_rd_buffer_size", "4k", "access_style", style);

        StepVerifier.create(file.stream(), 1)
                .expectNextCount(1)
                .then(() -> awaitReads(file, 1 + buffers))
                .thenCancel()
                .verify();
        file.settled().block();

        assertThat(file.stats().reads().calls()).isEqualTo(1 + buffers);
    }

    private static void awaitReads(ParallelFile file, int calls) {
        Flux.interval(Duration.ofMillis(5))
                .skipUntil(tick -> file.stats().reads().calls() >= calls)
                .blockFirst();
    }

    @Test
    void whatAScanFunctionThrowsIsItsError() throws IOException {
        given("a", 100_000);
        IllegalStateException mine = new IllegalStateException("mine");

        StepVerifier.create(open("a", READ, "ind_rd_buffer_size", "4k").scan(buffer -> {
                    throw mine;
                }))
                .verifyErrorMatches(mine::equals);
    }

    @Test
    void closeEndsAStreamWhoseSubscriberHasStalled() throws IOException {
        given("a", 100_000);
        ParallelFile file = open("a", READ, "ind_rd_buffer_size", "4k");

        StepVerifier.create(file.stream(), 1)
                .expectNextCount(1)
                .then(() -> file.close().block())
                .verifyErrorMessage("read " + path("a") + ": the file was closed before the stream ended");
    }

    @Test
    void aProducerMayReuseItsBufferAndSmallOnesAreGathered() throws IOException {
        byte[] bytes = Fixtures.randomBytes(1_000_000, 3);
        ByteBuffer reused = ByteBuffer.allocate(100);
        ParallelFile file = open("a", WRITE.and(CREATE), "ind_wr_buffer_size", "64k");

        Flux<ByteBuffer> source =
                Flux.range(0, 10_000).publishOn(Schedulers.single()).map(i -> reused.put(0, bytes, 100 * i, 100));

        assertThat(file.write(source).block()).isEqualTo(bytes.length);
        assertThat(content("a")).isEqualTo(bytes);
        assertThat(file.stats().writes().calls()).isEqualTo(16);
    }

    @Test
    void aScanFeedsAWriteWithNoCopyOfItsOwn() throws IOException {
        byte[] bytes = given("a", 20_000_003);

        io.withFile(
                        path("a"),
                        READ,
                        source -> io.withFile(
                                path("b"), WRITE.and(REPLACE), target -> target.write(source.scan(buffer -> buffer))))
                .block();

        assertThat(content("b")).isEqualTo(bytes);
    }

    @Test
    void aSecondStreamFollowsTheFirstAndARetryTakesItsFailedAttemptsPlace() throws IOException {
        ParallelFile file = open("a", WRITE.and(CREATE));
        Mono<ByteBuffer> body = Mono.just(ByteBuffer.wrap(new byte[] {3}));

        file.write(Mono.just(ByteBuffer.wrap(new byte[] {1, 2})))
                .then(file.write(body.concatWith(Mono.error(new IOException("lost")))))
                .onErrorResume(lost -> file.write(body))
                .block();

        assertThat(content("a")).containsExactly(1, 2, 3);
    }

    @Test
    void aStreamInAppendModeStartsAtTheEnd() throws IOException {
        byte[] old = given("a", 2);

        open("a", WRITE.and(APPEND))
                .write(Mono.just(ByteBuffer.wrap(new byte[] {7})))
                .block();

        assertThat(content("a")).containsExactly(old[0], old[1], 7);
    }

    @Test
    void syncCoversWhatAnUnfinishedStreamHasAccepted() throws IOException {
        ParallelFile file = open("a", WRITE.and(CREATE));
        CompletableFuture<Long> stream = file.write(
                        Flux.just(ByteBuffer.wrap(new byte[] {1, 2})).concatWith(Mono.never()))
                .toFuture();

        file.sync().block();

        assertThat(content("a")).containsExactly(1, 2);
        assertThat(failureOf(file.close()).errorClass()).isEqualTo(ErrorClass.CLOSED);
        assertThat(stream).isCompletedExceptionally();
    }

    @Test
    void anErrorOfTheSourceFollowsTheBytesBeforeIt() throws IOException {
        IOException mine = new IOException("mine");
        Flux<ByteBuffer> source = Flux.just(ByteBuffer.wrap(new byte[] {1})).concatWith(Mono.error(mine));

        StepVerifier.create(open("a", WRITE.and(CREATE)).write(source)).verifyErrorMatches(mine::equals);

        assertThat(content("a")).containsExactly(1);
    }

    @Test
    void everySignalComesOnTheFilesOwnLoop() throws IOException {
        given("a", 100_000);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        ParallelFile file = open("a", Mode.READ_WRITE);

        for (Publisher<?> work : List.of(
                file.read(0, ByteBuffer.allocate(9)),
                file.write(0, ByteBuffer.allocate(9)),
                file.stream(),
                file.sync(),
                file.size(),
                file.settled(),
                file.close())) {
            Flux.from(work)
                    .doOnEach(signal -> {
                        assertThat(Context.isOnEventLoopThread() && Vertx.currentContext() != null)
                                .isTrue();
                        threads.add(Thread.currentThread());
                    })
                    .blockLast();
        }

        assertThat(threads).hasSize(1);
    }
}
