package io.hintio.vertx;

import static io.hintio.testing.DriverCall.Kind.CLOSE;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.SYNC;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStreamsTest {
    @TempDir
    Path directory;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
    private final FaultyDriver driver = FaultyDriver.over("nio");
    private final HintIO io = driver.builder().vertx(vertx).build();

    @AfterEach
    void stop() {
        driver.heal();
        io.close();
        vertx.close().await();
    }

    @Test
    void aPausedStreamDeliversOnlyWhatIsFetchedAndReadsLittleAhead() throws IOException {
        byte[] content = Fixtures.randomBytes(100 * 4096, 1);
        List<Buffer> received = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> ended = new CompletableFuture<>();
        FileReadStream stream = FileReadStream.of(vertx, reading(content)).pause();
        stream.endHandler(ended::complete).handler(received::add).fetch(2);

        Eventually.until("two buffers", () -> received.size() == 2);
        assertThat(Eventually.within(Duration.ofMillis(200), () -> received.size() > 2))
                .isFalse();
        assertThat(driver.calls(READ).size()).isLessThan(10);

        stream.resume();
        ended.join();
        assertThat(joined(received)).isEqualTo(content);
    }

    @Test
    void aRangeEndsAtItsLengthOrAtTheEndOfTheFile() throws IOException {
        byte[] content = Fixtures.randomBytes(10_000, 2);
        ParallelFile file = reading(content);

        assertThat(all(FileReadStream.of(vertx, file, 100, 5000))).isEqualTo(Arrays.copyOfRange(content, 100, 5100));
        assertThat(all(FileReadStream.of(vertx, file, 9000, 5000)))
                .isEqualTo(Arrays.copyOfRange(content, 9000, 10_000));
        assertThat(all(FileReadStream.of(vertx, file, 20_000, 1))).isEmpty();
        assertThatThrownBy(() -> FileReadStream.of(vertx, file, -1, 1)).hasMessageContaining("negative");
    }

    @Test
    void removingTheHandlerFreesTheBuffersAndANewOneGoesOn() throws IOException {
        byte[] content = Fixtures.randomBytes(100 * 4096, 3);
        List<Buffer> received = new CopyOnWriteArrayList<>();
        FileReadStream stream = FileReadStream.of(vertx, reading(content)).pause();
        stream.handler(received::add).fetch(3);
        Eventually.until("three buffers", () -> received.size() == 3);

        stream.handler(null);
        Eventually.until("the buffers to be freed", () -> io.stats().lentBufferBytes() == 0);

        CompletableFuture<Void> ended = new CompletableFuture<>();
        stream.endHandler(ended::complete).handler(received::add).resume();
        ended.join();
        assertThat(joined(received)).isEqualTo(content);
    }

    @Test
    void aReplacementIsNotCommittedWhileAStreamHoldsBytes() {
        Path path = directory.resolve("out");
        ParallelFile file = io.open(path, Mode.WRITE.and(Mode.REPLACE)).block();
        CompletableFuture<Throwable> ofClose = new CompletableFuture<>();

        // The stream starts its second write on its context, which this keeps busy until the close has ended.
        Deployable worker = context -> {
            FileWriteStream stream = FileWriteStream.of(vertx, file);
            stream.write(Buffer.buffer("first"));
            stream.write(Buffer.buffer("second"));
            Eventually.until("the first write", () -> !driver.calls(WRITE).isEmpty());
            ofClose.complete(Fixtures.failureOf(file.settled().then(file.close())));
            return Future.succeededFuture();
        };
        vertx.deployVerticle(worker, new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER))
                .await();

        assertThat(ofClose.join()).hasMessageContaining("a stream still held bytes");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aStreamThatPassesTheLargestOffsetFailsAndSoDoesItsReplacement() {
        ParallelFile file =
                io.open(directory.resolve("out"), Mode.WRITE.and(Mode.REPLACE)).block();

        assertThatThrownBy(() -> FileWriteStream.of(vertx, file, Long.MAX_VALUE - 1)
                        .write(Buffer.buffer("four"))
                        .await())
                .hasMessageContaining("beyond the largest offset");

        assertThat(Fixtures.failureOf(file.close())).hasMessageContaining("beyond the largest offset");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aFailedReadFailsThePipe() throws IOException {
        driver.on(READ).from(3).fail(Errno.EIO);
        FileReadStream source = FileReadStream.of(vertx, reading(new byte[100 * 4096]));

        assertThatThrownBy(() ->
                        source.pipeTo(FileWriteStream.of(vertx, writing("out"))).await())
                .hasMessageContaining("EIO");
    }

    @Test
    void handlersRunOnTheContextThatMadeTheStream() throws IOException {
        ParallelFile in = reading(new byte[10]);
        ParallelFile out = writing("out");
        Context context = vertx.getOrCreateContext();
        CompletableFuture<Context> ofRead = new CompletableFuture<>();
        CompletableFuture<Context> ofWrite = new CompletableFuture<>();
        context.runOnContext(ignored -> {
            FileReadStream.of(vertx, in).handler(buffer -> ofRead.complete(Vertx.currentContext()));
            FileWriteStream.of(vertx, out)
                    .write(Buffer.buffer("x"))
                    .onComplete(done -> ofWrite.complete(Vertx.currentContext()));
        });

        assertThat(List.of(ofRead.join(), ofWrite.join())).containsOnly(context);
    }

    @Test
    void oneDrainHandlerFiresEachTimeTheQueueEmpties() {
        AtomicInteger drains = new AtomicInteger();
        FileWriteStream stream = FileWriteStream.of(vertx, writing("out"))
                .setWriteQueueMaxSize(1000)
                .drainHandler(ignored -> drains.incrementAndGet());
        for (int round = 1; round <= 3; round++) {
            int expected = round;
            Fault stall = driver.on(WRITE).hold();
            while (!stream.writeQueueFull()) {
                stream.write(Buffer.buffer(new byte[100]));
            }
            stall.release();
            Eventually.until("drain " + round, () -> drains.get() == expected);
            stream.sync().await();
        }
        assertThat(drains).hasValue(3);
        assertThat(directory.resolve("out")).hasSize(3000);
    }

    @Test
    void writesThatWaitAreMergedAndTheirBuffersMayBeReused() {
        Fault stall = driver.on(WRITE).hold();
        FileWriteStream stream = FileWriteStream.of(vertx, writing("out"), 2);
        Buffer reused = Buffer.buffer("?");
        "abcdef".chars().forEach(letter -> stream.write(reused.setByte(0, (byte) letter)));
        stall.release();

        byte[] atCompletion = stream.end().map(ended -> contentOf("out")).await();

        assertThat(atCompletion).asString().isEqualTo("\0\0abcdef");
        assertThat(driver.calls(WRITE)).hasSize(2);
        assertThatThrownBy(() -> stream.write(reused).await()).hasMessageContaining("has ended");
    }

    @Test
    void syncCoversWritesThatStillWait() {
        driver.on(WRITE).delay(Duration.ofMillis(100));
        FileWriteStream stream = FileWriteStream.of(vertx, writing("out"));
        stream.write(Buffer.buffer("first"));
        stream.write(Buffer.buffer("second"));

        stream.sync().await();

        DriverCall sync = driver.calls(SYNC).get(0);
        assertThat(driver.calls(WRITE)).hasSize(2).allMatch(write -> write.endedBefore(sync));
    }

    @Test
    void afterAFullDiskEveryWriteAndTheEndFailAndTheFileCloses() {
        Fault stall = driver.on(WRITE).hold();
        driver.on(WRITE).fail(Errno.ENOSPC);
        ParallelFile file = writing("out");
        CompletableFuture<Throwable> reported = new CompletableFuture<>();
        FileWriteStream stream = FileWriteStream.of(vertx, file).exceptionHandler(reported::complete);
        List<Future<Void>> outcomes =
                List.of(stream.write(Buffer.buffer("a")), stream.write(Buffer.buffer("b")), stream.end());
        stall.release();

        outcomes.forEach(outcome -> assertThatThrownBy(outcome::await).hasMessageContaining("ENOSPC"));
        assertThat(reported.join()).hasMessageContaining("ENOSPC");
        file.close().block();
        assertThat(io.stats().openFiles()).isZero();
    }

    @Test
    void aProducerThatIgnoresTheFullQueueIsRefused() {
        Fault stall = driver.on(WRITE).hold();
        FileWriteStream stream = FileWriteStream.of(vertx, writing("out"));
        Buffer mebibyte = Buffer.buffer(new byte[1 << 20]);

        long accepted = IntStream.range(0, 100)
                .filter(i -> !stream.write(mebibyte).failed())
                .count();
        stall.release();

        assertThat(accepted).isEqualTo(66);
        assertThatThrownBy(() -> stream.end().await()).hasMessageContaining("writeQueueFull");
    }

    @Test
    void aStalledFileDoesNotHoldUpAnother() {
        Fault stall = driver.on(WRITE, CLOSE).file("slow").hold();
        Future<Void> slow = FileWriteStream.of(vertx, writing("slow")).end(Buffer.buffer("a"));
        stall.awaitHits(1);

        ParallelFile quick = writing("quick");
        FileWriteStream.of(vertx, quick).end(Buffer.buffer("b")).await();
        quick.close().block();

        assertThat(slow.isComplete()).isFalse();
        stall.release();
        slow.await();
    }

    @Test
    void aStreamInAppendModeKeepsTheOldBytes() throws IOException {
        Path path = Files.writeString(directory.resolve("log"), "old-");
        FileWriteStream stream = FileWriteStream.of(
                vertx, io.open(path.toString(), Mode.WRITE.and(Mode.APPEND)).block());

        stream.write(Buffer.buffer("one-")).await();
        stream.end(Buffer.buffer("two")).await();

        assertThat(path).hasContent("old-one-two");
    }

    private ParallelFile reading(byte[] content) throws IOException {
        Path path = Files.write(directory.resolve("in"), content);
        return io.open(path.toString(), Mode.READ, Info.of("ind_rd_buffer_size", "4k"))
                .block();
    }

    private ParallelFile writing(String name) {
        return io.open(directory.resolve(name).toString(), Mode.WRITE.and(Mode.CREATE))
                .block();
    }

    private byte[] contentOf(String name) {
        try {
            return Files.readAllBytes(directory.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] all(FileReadStream stream) {
        Future<List<Buffer>> buffers = stream.pause().collect(Collectors.toList());
        stream.resume();
        return joined(buffers.await());
    }

    private static byte[] joined(List<Buffer> buffers) {
        return buffers.stream().reduce(Buffer.buffer(), Buffer::appendBuffer).getBytes();
    }
}
