package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import io.hintio.testing.LeakCheck;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A cancel, whenever it comes, leaks nothing and frees nothing that the kernel still uses. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class CancelTest {
    private static final int RACES = Effort.of(10_000, 100_000);
    private static final int CHUNK = 16 << 10;
    private static final String[] CHUNKED = {"ind_rd_buffer_size", "16k", "ind_wr_buffer_size", "16k"};

    @TempDir
    Path directory;

    @OnEveryDriver
    void cancelsRacingOpenReadAndCloseLeakNothing(String driver) throws IOException {
        String path = given(directory.resolve("data"), 3 * CHUNK).toString();
        Set<String> descriptors = LeakCheck.openFiles();
        Random random = new Random(Effort.SEED);
        try (HintIO io = Rig.plain(driver)) {
            List<Flux<?>> uses = List.of(
                    io.withFileMany(path, READ, Info.of(CHUNKED), ParallelFile::stream),
                    io.withFile(path, READ, file -> file.read(0, ByteBuffer.allocate(CHUNK)))
                            .flux(),
                    io.open(path, READ).flux());
            int finished = 0;
            // Longer after a cancel that won and shorter after one that lost, so that it keeps to the race.
            double spanNanos = 100_000;
            for (int race = 0; race < RACES; race++) {
                Racer racer = uses.get(random.nextInt(uses.size())).subscribeWith(new Racer());
                for (long until = System.nanoTime() + (long) (random.nextDouble() * spanNanos);
                        System.nanoTime() < until; ) {
                    Thread.yield();
                }
                racer.subscription.cancel();
                finished += racer.finished ? 1 : 0;
                spanNanos = Math.min(racer.finished ? spanNanos * 0.96 : spanNanos * 1.01, 2_000_000);
                if (race % 100 == 0) {
                    Rig.awaitIdle(io);
                }
            }
            Rig.awaitIdle(io);
            assertThat(finished)
                    .as("races that the cancel lost (seed %d)", Effort.SEED)
                    .isBetween(1, RACES - 1);
            assertThat(LeakCheck.openFiles()).isSubsetOf(descriptors);
        }
    }

    @Test
    void aFileThatAnOperatorDropsIsClosedAndOneWhoseStreamLivesOnIsNot() throws IOException {
        Path path = Files.writeString(directory.resolve("file"), "old");
        try (HintIO io = Rig.plain("posix")) {
            Flux<ByteBuffer> stream =
                    io.open(path, Mode.READ).map(ParallelFile::stream).block();
            io.open(path, Mode.WRITE.and(Mode.REPLACE)).filter(file -> false).block();

            Eventually.until("the collector to close one", () -> {
                System.gc();
                return io.stats().openFiles() < 2;
            });

            assertThat(Fixtures.joined(stream)).asString().isEqualTo("old");
            assertThat(directory.toFile().list()).containsExactly("file");
        }
    }

    @OnEveryDriver
    void operatorsThatDropOrAbandonBuffersLeakNoMemory(String driver) throws IOException {
        try (Rig rig = new Rig(driver)) {
            ParallelFile file = rig.open(given(directory.resolve("data"), 40 * CHUNK), READ, CHUNKED);
            AtomicInteger seen = new AtomicInteger();
            file.stream().take(1).blockLast();
            file.stream()
                    .skip(3)
                    .filter(buffer -> buffer.get(0) > 0)
                    .bufferWhile(buffer -> seen.incrementAndGet() % 3 != 0)
                    .blockLast();
            file.settled().block();
            Fault hold = rig.driver.on(DriverCall.Kind.READ).hold();
            Mono<Long> late = Mono.delay(Duration.ofMillis(1))
                    .repeat()
                    .filter(tick -> hold.hits() > 0)
                    .next();

            Throwable failure = Rig.outcomeOf(file.stream().timeout(late).then().toFuture());

            assertThat(failure).isInstanceOf(TimeoutException.class);
            assertThat(rig.io.stats().lentBufferBytes())
                    .as("memory of the reads in flight")
                    .isPositive();
            hold.release();
            file.settled().block();
            assertThat(rig.io.stats().lentBufferBytes()).isZero();
        }
    }

    @OnEveryDriver
    void aCancelledReadHeldInTheKernelNeverWritesIntoReusedMemory(String driver) throws IOException {
        byte[] canary = Fixtures.randomBytes(CHUNK - 1, 7);
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(400));
                Rig rig = new Rig(driver)) {
            given(slow.backing().resolve("data"), CHUNK);
            ParallelFile stalled = rig.open(slow.resolve("data"), READ, CHUNKED);
            List<Path> targets = List.of(directory.resolve("a"), directory.resolve("b"), directory.resolve("c"));
            List<ParallelFile> others = targets.stream()
                    .map(path -> rig.open(path, WRITE.and(CREATE), CHUNKED))
                    .toList();
            WeakReference<ByteBuffer> forgotten = cancelReadsInFlight(rig, stalled);
            System.gc();
            boolean collected = forgotten.get() == null;
            assertThat(collected && !rig.driver.calls().stream().allMatch(DriverCall::hasEnded))
                    .as("the caller's buffer was freed under the kernel")
                    .isFalse();

            // Each unfinished stream keeps its bytes in a pooled buffer of the size that the reads had.
            Sinks.Empty<ByteBuffer> end = Sinks.empty();
            List<CompletableFuture<Long>> writes = others.stream()
                    .map(file -> file.write(Flux.just(ByteBuffer.wrap(canary)).concatWith(end.asMono()))
                            .toFuture())
                    .toList();
            Eventually.until(
                    "the reads to end",
                    () -> rig.driver.calls(DriverCall.Kind.READ).stream().allMatch(DriverCall::hasEnded));
            end.tryEmitEmpty();
            writes.forEach(Rig::await);

            assertThat(targets).allSatisfy(target -> assertThat(target).hasBinaryContent(canary));
        }
    }

    /** One read into the caller's own memory, one that is staged for the heap, and a stream's. */
    private static WeakReference<ByteBuffer> cancelReadsInFlight(Rig rig, ParallelFile file) {
        ByteBuffer own = ByteBuffer.allocateDirect(CHUNK);
        Fault reads = rig.driver.on(DriverCall.Kind.READ).run(call -> {});
        CompletableFuture<Void> all = Mono.when(
                        file.read(0, own), file.read(0, ByteBuffer.allocate(CHUNK)), file.stream(0, CHUNK))
                .toFuture();
        reads.awaitHits(3);
        all.cancel(false);
        return new WeakReference<>(own);
    }

    private static Path given(Path path, int length) throws IOException {
        return Files.write(path, Fixtures.randomBytes(length, length));
    }

    /** Closes a file that it is given, even after its cancel, as the subscriber of a manual open must. */
    private static final class Racer implements CoreSubscriber<Object> {
        volatile Subscription subscription;
        volatile boolean finished;

        @Override
        public void onSubscribe(Subscription given) {
            subscription = given;
            given.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(Object value) {
            if (value instanceof ParallelFile file) {
                file.close().subscribe().dispose();
            }
        }

        @Override
        public void onError(Throwable failure) {}

        @Override
        public void onComplete() {
            finished = true;
        }
    }
}
