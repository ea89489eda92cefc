package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.SlowFs;
import io.vertx.core.Vertx;
import io.vertx.core.transport.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;

/** Closing a HintIO, or the Vert.x under it, while the kernel holds its calls ends every subscriber. */
class ShutdownTest {
    @TempDir
    Path directory;

    @ParameterizedTest(name = "{0} on {1} loops")
    @CsvSource({"uring, own", "uring, io_uring", "uring, nio", "posix, own", "posix, nio", "nio, own", "nio, nio"})
    void everySubscriberEnds(String driverName, String loops) throws IOException {
        Rig.require(driverName);
        FaultyDriver driver = FaultyDriver.over(driverName);
        // Longer than Netty waits for a ring's calls when its loop ends.
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(300))) {
            Vertx vertx = loops.equals("own")
                    ? null
                    : Vertx.builder()
                            .withTransport(loops.equals("nio") ? Transport.NIO : Transport.IO_URING)
                            .build();
            HintIO io = (vertx == null ? driver.builder() : driver.builder().vertx(vertx)).build();
            Files.write(slow.backing().resolve("data"), new byte[] {1, 2});
            ParallelFile file = Rig.open(io, slow.resolve("data"), READ_WRITE);
            Fault begun = driver.on(Kind.READ, Kind.WRITE, Kind.OPEN).run(call -> {});
            CompletableFuture<Long> read =
                    file.read(0, ByteBuffer.allocateDirect(1)).toFuture();
            CompletableFuture<Long> write =
                    file.write(1, ByteBuffer.wrap(new byte[] {7})).toFuture();
            List<CompletableFuture<?>> unending = List.of(
                    file.stream().repeat().then().toFuture(),
                    file.write(100, Flux.never()).toFuture(),
                    io.withFile(
                                    slow.resolve("opening").toString(),
                                    READ_WRITE.and(CREATE),
                                    opened -> opened.size().repeat().then())
                            .toFuture());
            begun.awaitHits(4);

            Rig.outcomeOf(
                    vertx == null
                            ? io.closeAsync().toFuture()
                            : vertx.close().toCompletionStage().toCompletableFuture());

            assertThat(List.of(Rig.await(read), Rig.await(write))).containsOnly(1L);
            assertThat(slow.backing().resolve("data")).hasBinaryContent(new byte[] {1, 7});
            assertThat(unending)
                    .allSatisfy(
                            work -> assertThat(Rig.failureOf(work).errorClass()).isEqualTo(ErrorClass.CLOSED));
            assertThat(List.of(
                            file.size(),
                            file.stream(),
                            file.write(Flux.never()),
                            io.open("any", READ_WRITE),
                            io.delete("any")))
                    .allSatisfy(late -> assertThat(failureOf(late).errorClass()).isEqualTo(ErrorClass.CLOSED));
            Rig.await(file.settled().toFuture());
            Rig.awaitIdle(io);
        }
    }
}
