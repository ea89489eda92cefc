package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.testing.DriverCall.Kind.CLOSE;
import static io.hintio.testing.DriverCall.Kind.OPEN;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.RENAME;
import static io.hintio.testing.DriverCall.Kind.SYNC;
import static io.hintio.testing.DriverCall.Kind.SYNC_DIRECTORY;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;
import reactor.core.publisher.Flux;

/** What syncs, retries and closes wait for, and what they report. */
@ParameterizedClass(name = "{0}")
@FieldSource("io.hintio.promises.Rig#DRIVERS")
class OrderTest {
    @Parameter
    String driver;

    @TempDir
    Path directory;

    private Rig rig;
    private Path path;
    private ParallelFile file;

    @BeforeEach
    void open() {
        rig = new Rig(driver);
        path = directory.resolve("data");
        file = rig.open(path, READ_WRITE.and(CREATE));
    }

    @AfterEach
    void close() {
        if (rig != null) {
            rig.driver.heal();
            file.abort().onErrorComplete().block();
            rig.close();
        }
    }

    @Test
    void plainUseMakesNoLockOrAdviceCall() {
        file.write(0, text("abc"))
                .then(file.read(0, ByteBuffer.allocate(3)))
                .then(file.close())
                .block();

        assertThat(kinds()).containsExactly(OPEN, WRITE, READ, CLOSE);
    }

    @Test
    void aSyncWaitsForEarlierWritesAndTheFirstCoversTheDirectory() {
        Fault hold = rig.driver.on(WRITE).hold();
        file.write(0, text("abc")).subscribe();
        CompletableFuture<Void> synced = file.sync().toFuture();
        passThroughTheQueue();
        assertThat(kinds()).doesNotContain(SYNC);

        hold.release();
        Rig.await(synced);
        file.sync().block();

        assertInTurn(rig.driver.calls(WRITE, SYNC, SYNC_DIRECTORY), WRITE, SYNC, SYNC_DIRECTORY, SYNC);
    }

    @Test
    void aSyncFailsWithAWriteThatItCovers() {
        rig.driver.on(WRITE).fail(Errno.ENOSPC);
        Fault hold = rig.driver.on(WRITE).hold();
        file.write(0, text("abc")).onErrorComplete().subscribe();
        CompletableFuture<Void> synced = file.sync().toFuture();
        passThroughTheQueue();
        hold.release();

        assertThat(Rig.failureOf(synced).errno()).contains(Errno.ENOSPC);
    }

    @Test
    void afterAFailedSyncTheFileStaysFailed() {
        rig.driver.on(SYNC).nth(1).fail(Errno.EIO);

        assertThat(List.of(file.sync(), file.sync(), file.write(0, text("a")), file.stream(), file.close()))
                .allSatisfy(
                        operation -> assertThat(failureOf(operation).errno()).contains(Errno.EIO));
        assertThat(kinds()).containsExactly(OPEN, SYNC, CLOSE);
    }

    @Test
    void aReplacementIsSyncedAndClosedBeforeItsRenameAndTheDirectoryAfter() {
        rig.driver.forgetCalls();

        rig.io
                .withFile(path.toString(), READ_WRITE.and(REPLACE), next -> next.write(0, text("abc")))
                .block();

        assertInTurn(rig.driver.calls(), OPEN, WRITE, SYNC, CLOSE, RENAME, SYNC_DIRECTORY);
    }

    @Test
    void aRetryIsNotOverwrittenByItsCancelledFirstAttempt() {
        Fault hold = rig.driver.on(WRITE).nth(1).hold();
        CompletableFuture<Long> first = file.write(0, text("first")).toFuture();
        hold.awaitHits(1);
        first.cancel(false);
        CompletableFuture<Long> retry = file.write(0, text("retry")).toFuture();
        passThroughTheQueue();

        hold.release();
        Rig.await(retry);

        assertInTurn(rig.driver.calls(WRITE), WRITE, WRITE);
        assertThat(path).hasContent("retry");
    }

    @Test
    void aCloseReportsAWriteThatFailedAfterItsCancel() {
        rig.driver.on(WRITE).fail(Errno.EDQUOT);
        Fault hold = rig.driver.on(WRITE).hold();
        CompletableFuture<Long> write = file.write(0, text("abc")).toFuture();
        hold.awaitHits(1);
        write.cancel(false);
        hold.release();
        file.settled().block();

        assertThat(failureOf(file.close()).errorClass()).isEqualTo(ErrorClass.QUOTA);
    }

    @Test
    void aCloseBehindWritesToAFullDiskReportsItAndFreesTheDescriptor() {
        rig.driver.on(WRITE).fail(Errno.ENOSPC);
        Fault hold = rig.driver.on(WRITE).hold();
        List<CompletableFuture<Long>> writes = IntStream.range(0, 200)
                .mapToObj(i -> file.write(i, text("a")).toFuture())
                .toList();
        CompletableFuture<Void> closed = file.close().toFuture();
        assertThat(failureOf(file.size()).errorClass()).isEqualTo(ErrorClass.CLOSED);
        hold.release();

        assertThat(writes)
                .allSatisfy(write -> assertThat(Rig.failureOf(write).errno()).contains(Errno.ENOSPC));
        assertThat(Rig.failureOf(closed).errno()).contains(Errno.ENOSPC);
        rig.awaitIdle();
    }

    @Test
    void aStreamCompletesOnlyAfterItsLastCall() throws IOException {
        byte[] bytes = Fixtures.randomBytes(3_000_000, 1);
        rig.driver.on(WRITE).nth(1).delay(Duration.ofMillis(100));

        boolean allEnded = file.write(Flux.just(ByteBuffer.wrap(bytes)))
                .map(count -> rig.driver.calls().stream().allMatch(DriverCall::hasEnded))
                .block();

        assertThat(allEnded).isTrue();
        assertThat(Files.readAllBytes(path)).isEqualTo(bytes);
    }

    @Test
    void aStreamWhoseSourceAndWriteBothFailReportsTheWrite() {
        rig.driver.on(WRITE).fail(Errno.ENOSPC);
        Flux<ByteBuffer> source = Flux.just(text("abc")).concatWith(Flux.error(new IllegalStateException()));

        assertThat(failureOf(file.write(source)).errno()).contains(Errno.ENOSPC);
    }

    @Test
    void bytesThatAnotherThreadUsedCanBeReadInto() {
        Bytes<?> bytes = Bytes.allocateElasticDirect().writeByte((byte) 1);

        file.write(0, text("abc")).then(file.read(0, bytes, 3)).block();

        assertThat(bytes.toByteArray()).containsExactly(1, 'a', 'b', 'c');
        bytes.releaseLast();
    }

    @Test
    void storageThatNeverMakesProgressIsAnError() {
        Fault stuck = rig.driver.on(WRITE).shorten(0);
        assertThat(failureOf(file.write(0, text("abc")))).hasMessageContaining("accepting no bytes");
        stuck.release();

        rig.driver.on(READ).fail(Errno.EINTR);
        assertThat(failureOf(file.read(0, ByteBuffer.allocate(1))).errno()).contains(Errno.EINTR);
    }

    /** Returns once the file has taken up everything submitted so far. */
    private void passThroughTheQueue() {
        file.read(1000, ByteBuffer.allocate(1)).block();
    }

    private List<DriverCall.Kind> kinds() {
        return rig.driver.calls().stream().map(DriverCall::kind).toList();
    }

    private static void assertInTurn(List<DriverCall> calls, DriverCall.Kind... kinds) {
        assertThat(calls).map(DriverCall::kind).containsExactly(kinds);
        for (int i = 1; i < calls.size(); i++) {
            assertThat(calls.get(i - 1).endedBefore(calls.get(i)))
                    .as("call %d of %s waited", i, calls)
                    .isTrue();
        }
    }

    private static ByteBuffer text(String text) {
        return US_ASCII.encode(text);
    }
}
