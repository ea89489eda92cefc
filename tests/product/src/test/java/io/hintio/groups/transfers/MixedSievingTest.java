package io.hintio.groups.transfers;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.spi.Capability;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** A writer that allows sieving but cannot sieve is not undone by one that does. */
class MixedSievingTest {
    private static final Info SIEVE = Info.of("romio_ds_write", "enable");
    private static final Duration TIME_TO_SLIP_IN = Duration.ofMillis(300);

    private final List<HintIO> instances = new ArrayList<>();
    private final FaultyDriver sieving = Job.driver("posix");
    private final FaultyDriver nio = FaultyDriver.over("nio");
    private Path path;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        path = Files.writeString(directory.resolve("data"), "...");
    }

    @AfterEach
    void stop() {
        sieving.heal();
        nio.heal();
        instances.forEach(HintIO::close);
    }

    @Test
    void nioBorrowsTheLocksOfAnotherDriverAndGivesItsDescriptorBack() {
        FaultyDriver lender = Job.driver("posix");
        HintIO.Builder both =
                HintIO.builder().component(lender).settings(Fixtures.settings("HINTIO_DRIVERS", "posix,nio"));
        ParallelFile file = open(both, SIEVE.with("hintio_driver", "nio"));

        assertSurvivesASievedWrite(file);
        file.close().block();

        assertThat(lender.calls(Kind.WRITE)).isEmpty();
        assertThat(lender.calls(Kind.OPEN, Kind.UNLOCK, Kind.CLOSE)).hasSize(3);
    }

    @Test
    void nioAloneUsesTheJdksLocks() {
        assertSurvivesASievedWrite(open(nio.builder(), SIEVE));
    }

    @Test
    void anyDriverWithoutLocksIsCovered() {
        assertSurvivesASievedWrite(
                open(Job.driver("posix").without(Capability.RANGE_LOCKS).builder(), SIEVE));
    }

    @Test
    void theHintMayComeAfterTheOpen() {
        ParallelFile file = open(nio.builder(), Info.empty());
        file.setInfo(SIEVE).block();

        assertSurvivesASievedWrite(file);
    }

    @Test
    void aWriterThatMayNotReadLocksToo() {
        FaultyDriver writeOnly = Job.driver("posix");
        writeOnly.on(Kind.OPEN).nth(1).fail(Errno.EACCES);

        assertSurvivesASievedWrite(open(writeOnly.builder(), SIEVE));
    }

    @Test
    void aProcessWithOnlyNioIsCovered() {
        Fault writeBack = sieving.on(Kind.WRITE).hold();
        CompletableFuture<Long> sieved = sieveAroundTheGap();
        writeBack.awaitHits(1);

        try (Child.Running child = ChildJvm.of(GapWriter.class)
                .args(path)
                .env("HINTIO_DRIVERS", "nio")
                .start()) {
            child.awaitOutput("open");
            Eventually.within(TIME_TO_SLIP_IN.multipliedBy(3), () -> child.out().contains("written"));
            writeBack.release();
            sieved.join();
            child.await().succeeded();
        }

        assertThat(path).hasContent("SgS");
    }

    @Test
    void closingAnotherHandleDoesNotDropTheJdksLock() {
        ParallelFile reader =
                instance(sieving.builder()).open(path.toString(), READ).block();
        Fault plainWrite = nio.on(Kind.WRITE).hold();
        CompletableFuture<Long> plain = fillGap(open(nio.builder(), SIEVE)).toFuture();
        plainWrite.awaitHits(1);
        CompletableFuture<Void> closed = reader.close().toFuture();
        Fault writeBack = sieving.on(Kind.WRITE).hold();
        CompletableFuture<Long> sieved = sieveAroundTheGap();

        Eventually.within(TIME_TO_SLIP_IN, () -> writeBack.hits() > 0);
        plainWrite.release();
        plain.join();
        writeBack.release();
        CompletableFuture.allOf(sieved, closed).join();

        assertThat(path).hasContent("SgS");
    }

    @Test
    void aFileThatIsRenamedAfterTheOpenIsStillLocked() throws IOException {
        ParallelFile file = open(nio.builder(), SIEVE);
        path = Files.move(path, path.resolveSibling("moved"));

        assertSurvivesASievedWrite(file);
    }

    @Test
    void aWriteThatCannotGetItsLockIsRefused() throws IOException {
        ParallelFile file = open(nio.builder(), Info.empty());
        Path moved = Files.move(path, path.resolveSibling("moved"));
        Files.writeString(path, "new");
        file.setInfo(SIEVE).block();

        assertThat(failureOf(fillGap(file))).hasMessageContainingAll("romio_ds_write", "another file");

        file.close().onErrorComplete().block();
        assertThat(moved).hasContent("...");
        assertThat(path).hasContent("new");
    }

    @Test
    void withoutTheHintNothingIsBorrowed() {
        HintIO.Builder both =
                HintIO.builder().component(sieving).settings(Fixtures.settings("HINTIO_DRIVERS", "posix,nio"));

        fillGap(open(both, Info.of("hintio_driver", "nio"))).block();

        assertThat(sieving.calls(Kind.OPEN, Kind.LOCK)).isEmpty();
    }

    /** Offers the write between the sieving handle's read and its write back. */
    private void assertSurvivesASievedWrite(ParallelFile file) {
        Fault writeBack = sieving.on(Kind.WRITE).hold();
        CompletableFuture<Long> sieved = sieveAroundTheGap();
        writeBack.awaitHits(1);

        CompletableFuture<Long> plain = fillGap(file).toFuture();
        Eventually.within(TIME_TO_SLIP_IN, plain::isDone);
        writeBack.release();
        CompletableFuture.allOf(sieved, plain).join();

        assertThat(path).hasContent("SgS");
    }

    private CompletableFuture<Long> sieveAroundTheGap() {
        return open(sieving.builder(), SIEVE)
                .write(View.strided(0, 1, 2, 2), ByteBuffer.wrap("SS".getBytes(US_ASCII)))
                .toFuture();
    }

    private static Mono<Long> fillGap(ParallelFile file) {
        return file.write(1, ByteBuffer.wrap("g".getBytes(US_ASCII)));
    }

    private ParallelFile open(HintIO.Builder builder, Info info) {
        return instance(builder).open(path.toString(), WRITE, info).block();
    }

    private HintIO instance(HintIO.Builder builder) {
        HintIO io = builder.build();
        instances.add(io);
        return io;
    }

    static final class GapWriter {
        public static void main(String[] arguments) {
            try (HintIO io = HintIO.create()) {
                ParallelFile file = io.open(arguments[0], WRITE, SIEVE).block();
                System.out.println("open");
                fillGap(file).then(file.close()).block();
                System.out.println("written");
            }
        }
    }
}
