package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.testing.DriverCall.Kind.CLOSE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What goes wrong with one file, its storage or its subscriber leaves the other files of the same loop alone. */
class IsolationTest {
    private static final byte[] BYTES = Fixtures.randomBytes(4 << 20, 1);
    private static final String[] ONE_LOOP = {"HINTIO_EVENT_LOOPS", "1", "HINTIO_POOL_SIZE", "1M"};

    @TempDir
    Path directory;

    @OnEveryDriver
    void stalledStorageDoesNotHoldUpOtherFiles(String driver) throws IOException {
        int depth = 64;
        int writes = 200;
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(400));
                HintIO io = Rig.plain(driver, ONE_LOOP)) {
            Files.write(slow.backing().resolve("data"), new byte[1]);
            ParallelFile stalled = Rig.open(io, slow.resolve("data"), READ);
            AtomicInteger slowCalls = new AtomicInteger();
            CompletableFuture<Void> flood = Flux.range(0, 100_000)
                    .flatMap(
                            i -> stalled.read(0, ByteBuffer.allocate(1)).doOnNext(count -> slowCalls.incrementAndGet()),
                            1000)
                    .then()
                    .toFuture();

            ParallelFile other = Rig.open(io, directory.resolve("other"), READ_WRITE.and(CREATE));
            Rig.await(Flux.range(0, writes)
                    .concatMap(i -> other.write(i, ByteBuffer.allocate(1)))
                    .then()
                    .toFuture());

            // A write that queued behind the stalled file's calls would see a whole round of them end.
            assertThat(slowCalls.get()).isLessThan(writes * depth / 2);
            flood.cancel(false);
        }
    }

    @OnEveryDriver
    void endlessReadsWithABusySubscriberLetTheLoopsTimersRun(String driver) throws IOException {
        int warmUp = 2000;
        int limit = 20_000;
        try (HintIO io = Rig.plain(driver, ONE_LOOP)) {
            ParallelFile file = Rig.open(io, Files.write(directory.resolve("data"), BYTES), READ);
            AtomicInteger reads = new AtomicInteger();
            CompletableFuture<Integer> readsAtTheTimer = new CompletableFuture<>();
            Mono<Long> read = Mono.defer(() -> file.read(0, ByteBuffer.allocate(1)))
                    .doOnNext(count -> {
                        if (reads.incrementAndGet() == warmUp) {
                            Vertx.currentContext().owner().setTimer(1, id -> readsAtTheTimer.complete(reads.get()));
                        }
                        // Slower than the reads, so that the loop's queue is never empty of itself.
                        for (long began = System.nanoTime(); System.nanoTime() - began < 30_000; ) {
                            Thread.onSpinWait();
                        }
                    });

            Flux.range(0, 64)
                    .flatMap(lane -> read.repeat(() -> !readsAtTheTimer.isDone() && reads.get() < limit))
                    .blockLast();

            assertThat(Rig.await(readsAtTheTimer)).isLessThan(warmUp + 1000);
        }
    }

    @OnEveryDriver
    void aStalledCloseDoesNotHoldUpAnother(String driver) {
        try (Rig rig = new Rig(driver, ONE_LOOP)) {
            Fault hold = rig.driver.on(CLOSE).file("stalled").hold();
            CompletableFuture<Void> stalled = rig.open(directory.resolve("stalled"), READ_WRITE.and(CREATE))
                    .close()
                    .toFuture();
            hold.awaitHits(1);

            assertServes(rig.io);

            assertThat(stalled).isNotDone();
        }
    }

    @OnEveryDriver
    void subscribersThatStallHarmNoOtherFile(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver, ONE_LOOP)) {
            ParallelFile file =
                    Rig.open(io, Files.write(directory.resolve("data"), BYTES), READ, "ind_rd_buffer_size", "256k");
            for (int i = 0; i < 4; i++) {
                file.stream().onErrorComplete().subscribe(new BaseSubscriber<ByteBuffer>() {
                    @Override
                    protected void hookOnSubscribe(Subscription subscription) {
                        subscription.request(1);
                    }
                });
            }
            Eventually.until("every stream to read", () -> file.stats().reads().requests() == 4);

            assertServes(io);

            assertThat(io.stats().lentBufferBytes()).isLessThanOrEqualTo(1 << 20);
        }
    }

    @OnEveryDriver
    void subscribersThatThrowHarmNoOtherFile(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver, ONE_LOOP)) {
            ParallelFile file = Rig.open(io, Files.write(directory.resolve("data"), BYTES), READ_WRITE);
            Thrower thrower = new Thrower();
            List<Publisher<?>> publishers =
                    List.of(file.read(0, ByteBuffer.allocate(1)), file.stream(), file.sync(), file.settled());

            publishers.forEach(publisher -> publisher.subscribe(thrower));

            Eventually.until("every subscriber to throw", () -> thrower.thrown.get() > publishers.size());
            assertServes(io);
            assertThat(Fixtures.joined(file.stream())).isEqualTo(BYTES);
            Rig.await(file.close().toFuture());
            Rig.awaitIdle(io);
        }
    }

    @OnEveryDriver
    void aSourceThatThrowsEndsItsOwnWrite(String driver) {
        try (HintIO io = Rig.plain(driver, ONE_LOOP)) {
            ParallelFile file =
                    Rig.open(io, directory.resolve("data"), READ_WRITE.and(CREATE), "ind_wr_buffer_size", "4k");
            // Reactor throws such an error out of subscribe or request, where it would signal an exception.
            LinkageError fatal = new NoClassDefFoundError("a codec");
            for (int good : new int[] {0, 100}) {
                Flux<ByteBuffer> source = Flux.range(0, 1000).map(i -> {
                    if (i == good) {
                        throw fatal;
                    }
                    return ByteBuffer.allocate(4096);
                });

                assertThat(Rig.outcomeOf(file.write(source).toFuture())).isSameAs(fatal);
            }
            assertServes(io);
        }
    }

    private void assertServes(HintIO io) {
        Path path = directory.resolve("other");
        ByteBuffer back = Rig.await(io.withFile(
                        path.toString(),
                        READ_WRITE.and(CREATE),
                        file -> file.write(Flux.just(ByteBuffer.wrap(BYTES)))
                                .then(file.stream().reduce(ByteBuffer.allocate(BYTES.length), ByteBuffer::put)))
                .toFuture());
        assertThat(back.flip()).isEqualTo(ByteBuffer.wrap(BYTES));
    }

    /** Breaks the rules of Reactive Streams at every signal. */
    private static final class Thrower implements CoreSubscriber<Object> {
        final AtomicInteger thrown = new AtomicInteger();

        @Override
        public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(Object value) {
            onComplete();
        }

        @Override
        public void onError(Throwable failure) {
            onComplete();
        }

        @Override
        public void onComplete() {
            thrown.incrementAndGet();
            throw new IllegalStateException("thrown on purpose");
        }
    }
}
