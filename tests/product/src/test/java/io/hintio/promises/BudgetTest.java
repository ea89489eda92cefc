package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import io.hintio.vertx.FileWriteStream;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/** What hintio holds stays within one budget, and the work still ends with the right bytes. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class BudgetTest {
    private static final int BUDGET = 1 << 20;
    private static final int PAGE = 4096;
    private static final byte[] BYTES = Fixtures.randomBytes(4 << 20, 1);

    @TempDir
    Path directory;

    private final LongAccumulator mostLent = new LongAccumulator(Math::max, 0);

    @Test
    void copiesAtOnceFinishInASmallHeap() {
        int copies = Effort.of(100, 1000);

        assertThat(run(Copies.class, "-Xmx128m", copies, Effort.of(4 << 20, 16 << 20)))
                .contains(copies + " identical");
    }

    @Test
    void theDefaultHeedsTheLimitOnDirectMemory() {
        assertThat(run(Copies.class, "-XX:MaxDirectMemorySize=12m", 20, 4 << 20))
                .contains("20 identical");
    }

    @Test
    void stalledDownloadsHoldLittleWhileAHealthyOneIsServed() {
        int stalled = Effort.of(50, 1000);
        String report = run(Downloads.class, "-Xmx2g", stalled, Effort.of(64 << 20, 1 << 30));

        assertThat(Long.parseLong(report.split(" ", 2)[0])).as(report).isLessThan(Effort.of(48, 256));
    }

    @Test
    void aStalledSubscriberGivesItsReadAheadBackAndMissesNoByte() throws IOException {
        try (Rig rig = new Rig("nio")) {
            ParallelFile file = rig.open(Files.write(directory.resolve("data"), BYTES), READ);
            ByteBuffer all = ByteBuffer.allocate(BYTES.length);

            StepVerifier.create(file.stream().map(all::put), 3)
                    .expectNextCount(3)
                    .then(() -> Eventually.until(
                            "the buffers to be freed", () -> rig.io.stats().lentBufferBytes() == 0))
                    .thenRequest(Long.MAX_VALUE)
                    .thenConsumeWhile(buffer -> true)
                    .verifyComplete();
            assertThat(all.array()).isEqualTo(BYTES);
        }
    }

    @Test
    void anIdleWriterHoldsNothing() {
        try (Rig rig = new Rig("nio")) {
            Path path = directory.resolve("data");
            CompletableFuture<Long> write = rig.open(path, WRITE.and(CREATE))
                    .write(Flux.just(ByteBuffer.allocate(700_000)).concatWith(Mono.never()))
                    .toFuture();

            Eventually.until(
                    "the bytes to be written",
                    () -> path.toFile().length() == 700_000 && rig.io.stats().lentBufferBytes() == 0);
            assertThat(write.cancel(false)).isTrue();
        }
    }

    @OnEveryDriver
    void storageThatHangsWithTheWholeBudgetStopsNoCopy(String driver) throws IOException {
        try (Rig rig = tight(driver)) {
            Fault hold = rig.driver.on(Kind.WRITE).file("hung").hold();
            ParallelFile hung = rig.open(directory.resolve("hung"), WRITE.and(CREATE));
            for (int i = 0; i < 60; i++) {
                hung.write(0, ByteBuffer.wrap(BYTES)).onErrorComplete().subscribe();
            }
            hold.awaitHits(1);
            Eventually.until("the budget to be spent", () -> rig.io.stats().lentBufferBytes() >= BUDGET);
            String source = Files.write(directory.resolve("in"), BYTES).toString();
            Path target = directory.resolve("out");

            Rig.await(rig.io
                    .withFile(
                            source,
                            READ,
                            in -> rig.io.withFile(
                                    target.toString(), WRITE.and(CREATE), out -> out.write(in.scan(buffer -> buffer))))
                    .toFuture());

            assertThat(target).hasBinaryContent(BYTES);
            assertThat(mostLent.get()).isLessThanOrEqualTo(BUDGET + 2 * PAGE);
            rig.driver.on(Kind.WRITE).fail(Errno.EIO);
            hold.release();
            Rig.outcomeOf(hung.close().toFuture());
        }
    }

    @Test
    void aPolledSourceMayReuseABufferLargerThanTheBudget() throws IOException {
        try (Rig rig = tight("nio")) {
            ByteBuffer reused = ByteBuffer.allocate(BYTES.length / 2);
            Path path = directory.resolve("data");

            rig.open(path, WRITE.and(CREATE))
                    .write(Flux.range(0, 2).map(i -> reused.put(0, BYTES, i * reused.capacity(), reused.capacity())))
                    .block();

            assertThat(path).hasBinaryContent(BYTES);
            assertThat(mostLent.get()).isLessThanOrEqualTo(BUDGET);
        }
    }

    @Test
    void aHugeBufferThatIsReusedAtOnceIsWrittenRightOffALoopAndRefusedOnOne() throws IOException {
        byte[] huge = Fixtures.randomBytes(20 << 20, 2);
        Flux<ByteBuffer> scribbling = Flux.create(sink -> {
            ByteBuffer buffer = ByteBuffer.wrap(huge.clone());
            sink.next(buffer);
            Arrays.fill(buffer.array(), (byte) 0);
            sink.complete();
        });
        try (Rig rig = tight("nio")) {
            Path path = directory.resolve("data");
            ParallelFile file = rig.open(path, WRITE.and(CREATE));
            Sinks.Many<ByteBuffer> direct = Sinks.many().unicast().onBackpressureError();
            CompletableFuture<Void> asked = new CompletableFuture<>();
            CompletableFuture<Long> write = file.write(0, direct.asFlux().doOnRequest(count -> asked.complete(null)))
                    .toFuture();
            Rig.await(asked);
            file.size().block();
            ByteBuffer buffer = ByteBuffer.wrap(huge.clone());
            direct.tryEmitNext(buffer).orThrow();
            Arrays.fill(buffer.array(), (byte) 0);
            direct.tryEmitComplete().orThrow();

            assertThat(Rig.await(write)).isEqualTo(huge.length);
            assertThat(Arrays.mismatch(Files.readAllBytes(path), huge)).isEqualTo(-1);
            assertThat(Rig.failureOf(file.write(0, scribbling).toFuture()))
                    .hasMessageContaining("reused before it was written");
            assertThat(mostLent.get()).isLessThanOrEqualTo(BUDGET + PAGE);
        }
    }

    @Test
    void aVertxStreamTakesABufferLargerThanTheBudget() throws IOException {
        byte[] huge = Fixtures.randomBytes(20 << 20, 3);
        Vertx vertx = Vertx.vertx();
        try (Rig rig = tight("nio")) {
            Path path = directory.resolve("data");

            FileWriteStream.of(vertx, rig.open(path, WRITE.and(CREATE)))
                    .end(Buffer.buffer(huge))
                    .await();

            assertThat(Arrays.mismatch(Files.readAllBytes(path), huge)).isEqualTo(-1);
            assertThat(mostLent.get()).isLessThanOrEqualTo(BUDGET);
        } finally {
            vertx.close().await();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"enable", "disable"})
    void windowsAndMessagesShrinkToTheBudget(String twoPhases) {
        int ranks = 4;
        int share = BYTES.length / ranks;
        Info hints = Info.of(
                "romio_cb_write",
                twoPhases,
                "romio_cb_read",
                twoPhases,
                "cb_config_list",
                "*:*",
                "romio_ds_read",
                "enable");
        try (Rig rig = tight("nio")) {
            ByteBuffer back = ByteBuffer.allocate(BYTES.length);
            Flux.fromIterable(Group.inProcess(ranks))
                    .flatMap(group -> {
                        View view = View.strided(group.rank() * 1024L, 1024, ranks * 1024L);
                        return rig.io.withFile(
                                group,
                                directory.resolve("data").toString(),
                                READ_WRITE.and(CREATE),
                                hints,
                                file -> file.writeAll(view, ByteBuffer.wrap(BYTES, group.rank() * share, share))
                                        .then(file.readAll(view, back.slice(group.rank() * share, share))));
                    })
                    .blockLast();

            assertThat(back.array()).isEqualTo(BYTES);
            assertThat(mostLent.get()).isLessThanOrEqualTo(BUDGET + 3 * ranks * PAGE);
        }
    }

    private Rig tight(String driver) {
        Rig rig = new Rig(driver, "HINTIO_POOL_SIZE", String.valueOf(BUDGET), "HINTIO_EVENT_LOOPS", "1");
        rig.driver
                .on(Kind.READ, Kind.WRITE)
                .run(call -> mostLent.accumulate(rig.io.stats().lentBufferBytes()));
        return rig;
    }

    private String run(Class<?> program, String limit, int streams, int fileBytes) {
        String report = ChildJvm.of(program)
                .options(limit)
                .args(directory, streams, fileBytes)
                .deadline(Duration.ofMinutes(20))
                .run()
                .succeeded()
                .out();
        if (Effort.LONG) {
            System.out.print("budget: " + report);
        }
        return report;
    }
}
