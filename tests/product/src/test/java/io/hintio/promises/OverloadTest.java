package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** A hundred thousand requests at once queue within their bound, or are refused with its name. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class OverloadTest {
    private static final int FLOOD = 100_000;
    private static final byte[] BYTES = Fixtures.randomBytes(FLOOD, 1);

    private Path path;

    @BeforeEach
    void createFile(@TempDir Path directory) throws IOException {
        path = Files.write(directory.resolve("data"), BYTES);
    }

    @OnEveryDriver
    void operationsQueueBehindTheQueueDepth(String driver) {
        try (Rig rig = new Rig(driver)) {
            ParallelFile file = rig.open(path, READ);
            Fault hold = rig.driver.on(Kind.READ).hold();
            CompletableFuture<Long> right = flood(FLOOD, i -> readsItsByte(file, i));

            assertThat(file.stats().pendingOperations()).isEqualTo(FLOOD);
            assertThat(hold.awaitHits(64).hits()).isEqualTo(64);
            assertThat(file.stats().lentBufferBytes()).isEqualTo(64 * 4096);
            hold.release();
            assertThat(Rig.await(right)).isEqualTo(FLOOD);
        }
    }

    @Test
    void operationsPastTheBoundAreRefused() {
        try (Rig rig = new Rig("nio", "HINTIO_MAX_QUEUED", "1000")) {
            ParallelFile file = rig.open(path, READ);
            expectRefusalsPast(1000, rig.driver.on(Kind.READ).hold(), i -> readsItsByte(file, i));
        }
    }

    @Test
    void opensPastTheBoundAreRefused() {
        try (Rig rig = new Rig("nio", "HINTIO_MAX_QUEUED", "1000")) {
            expectRefusalsPast(1000, rig.driver.on(Kind.OPEN).hold(), i -> opensAndReads(rig.io, path.toString(), i));
        }
    }

    @OnEveryDriver
    void opensQueueWithoutUsingUpTheDescriptors(String driver) {
        Rig.require(driver);
        Machine.requireProgram("prlimit");
        int opens = Effort.of(10_000, FLOOD);

        String out = ChildJvm.of(Flooder.class)
                .launcher("prlimit", "--nofile=2048")
                .args(path, "opens", opens)
                .env("HINTIO_DRIVERS", driver)
                .deadline(Duration.ofMinutes(10))
                .run()
                .succeeded()
                .out();

        assertThat(out.strip()).isEqualTo(opens + " right");
    }

    @Test
    void aShallowShareOfTheRingCompletesThemAll() {
        try (HintIO io = Rig.plain("uring", "HINTIO_URING_RING_DEPTH", "1")) {
            ParallelFile file = Rig.open(io, path, READ);

            assertThat(Rig.await(flood(FLOOD, i -> readsItsByte(file, i)))).isEqualTo(FLOOD);
        }
    }

    @Test
    void aTinyRingCompletesThemAll() {
        Rig.require("uring");

        String out = ChildJvm.of(Flooder.class)
                .options("-Dio.netty.iouring.ringSize=4", "-Dio.netty.iouring.cqSize=8")
                .args(path, "reads", FLOOD)
                .env("HINTIO_DRIVERS", "uring")
                .env("HINTIO_QUEUE_DEPTH", "1024")
                .run()
                .succeeded()
                .out();

        assertThat(out.strip()).isEqualTo(FLOOD + " right");
    }

    private static void expectRefusalsPast(int bound, Fault hold, IntFunction<Mono<Boolean>> request) {
        AtomicInteger refused = new AtomicInteger();
        CompletableFuture<Long> right = flood(
                FLOOD,
                i -> request.apply(i).onErrorComplete(failure -> {
                    HintIOException typed = (HintIOException) failure;
                    return typed.errorClass() == ErrorClass.OVERLOADED
                            && typed.reason().contains("HINTIO_MAX_QUEUED")
                            && refused.incrementAndGet() > 0;
                }));

        Eventually.until("the refusals", () -> refused.get() >= FLOOD - bound || right.isDone());
        hold.release();
        assertThat(Rig.await(right)).isEqualTo(bound);
    }

    /** Subscribes to all at once, and counts the right answers. */
    private static CompletableFuture<Long> flood(int count, IntFunction<Mono<Boolean>> request) {
        CompletableFuture<Long> all = new CompletableFuture<>();
        AtomicInteger right = new AtomicInteger();
        AtomicInteger left = new AtomicInteger(count);
        for (int i = 0; i < count; i++) {
            request.apply(i).subscribe(answer -> right.addAndGet(answer ? 1 : 0), all::completeExceptionally, () -> {
                if (left.decrementAndGet() == 0) {
                    all.complete(right.longValue());
                }
            });
        }
        return all;
    }

    private static Mono<Boolean> readsItsByte(ParallelFile file, int offset) {
        ByteBuffer target = ByteBuffer.allocate(1);
        return file.readFully(offset, target).map(count -> target.get(0) == BYTES[offset]);
    }

    private static Mono<Boolean> opensAndReads(HintIO io, String path, int offset) {
        return io.withFile(path, READ, file -> readsItsByte(file, offset));
    }

    static final class Flooder {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                ParallelFile file = io.open(args[0], READ).block();
                long right = flood(
                                Integer.parseInt(args[2]),
                                i -> args[1].equals("opens") ? opensAndReads(io, args[0], i) : readsItsByte(file, i))
                        .join();
                System.out.println(right + " right");
            }
        }
    }
}
