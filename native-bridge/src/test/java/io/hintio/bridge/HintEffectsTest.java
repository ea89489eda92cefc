package io.hintio.bridge;

import static io.hintio.testing.DriverCall.Kind.ADVISE;
import static io.hintio.testing.DriverCall.Kind.LOCK;
import static io.hintio.testing.DriverCall.Kind.OPEN;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.spi.DriverFile.Advice;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A hint that is reported as applied changes the calls that reach the driver. */
class HintEffectsTest {
    private static final byte[] DATA = Fixtures.randomBytes(64 << 10, 1);

    private FaultyDriver driver;
    private HintIO io;
    private Path path;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        Machine.requireLinux();
        path = Files.write(directory.resolve("data"), DATA);
        driver = FaultyDriver.over("posix");
        io = driver.builder().build();
    }

    @AfterEach
    void stop() {
        if (io != null) {
            io.close();
        }
    }

    private ParallelFile open(String... hints) {
        return io.open(path.toString(), Mode.READ_WRITE, Info.of(hints)).block();
    }

    private long largest(DriverCall.Kind kind) {
        long largest =
                driver.calls(kind).stream().mapToLong(DriverCall::length).max().orElseThrow();
        driver.forgetCalls();
        return largest;
    }

    private static Hint hint(Hints report, String key) {
        return report.get(key).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"4096", "16384"})
    void bufferSizesAreTheMostThatOneCallOfAStreamMoves(String size) {
        ParallelFile file = open("ind_rd_buffer_size", size, "ind_wr_buffer_size", size);

        file.write(Flux.just(ByteBuffer.wrap(DATA))).block();
        assertThat(largest(WRITE)).isEqualTo(Long.parseLong(size));
        assertThat(Fixtures.joined(file.stream())).isEqualTo(DATA);
        assertThat(largest(READ)).isEqualTo(Long.parseLong(size));
    }

    @ParameterizedTest
    @CsvSource({
        "sequential, SEQUENTIAL",
        "random, RANDOM",
        "reverse_sequential, RANDOM",
        "read_once, NO_REUSE",
        "write_once, NO_REUSE"
    })
    void adviceIsGivenOnlyWhenAccessStyleAsksForIt(String style, Advice advice) {
        open();
        assertThat(driver.calls(ADVISE)).isEmpty();

        assertThat(hint(open("access_style", style).hints(), "access_style").status())
                .isEqualTo(Hint.Status.APPLIED);
        assertThat(driver.calls(ADVISE)).extracting(DriverCall::detail).containsExactly(advice);
    }

    @ParameterizedTest
    @CsvSource({"true, false, 12288, 10000", "false, true, 10000, 4096", "false, false, 10000, 10000"})
    void eachDirectHintAlignsOnlyItsOwnDirection(String directRead, String directWrite, long read, long written) {
        ParallelFile file = open("direct_read", directRead, "direct_write", directWrite);
        Machine.require(file.hints().warnings().isEmpty(), "O_DIRECT in the temporary directory");

        file.read(1, ByteBuffer.allocate(10_000)).block();
        assertThat(largest(READ)).isEqualTo(read);
        file.write(1, ByteBuffer.allocate(10_000)).block();
        assertThat(largest(WRITE)).isEqualTo(written);
    }

    @Test
    void refusedDirectIoFallsBackAndIsReported() {
        driver.on(OPEN)
                .where(call -> ((OpenRequest) call.detail()).has(OpenRequest.Flag.DIRECT))
                .fail(Errno.EINVAL);

        ParallelFile file = open("direct_read", "true");

        assertThat(Fixtures.joined(file.stream())).isEqualTo(DATA);
        assertThat(hint(file.hints(), "direct_read").status()).isEqualTo(Hint.Status.UNUSED);
        assertThat(file.hints().warnings()).singleElement().asString().contains("O_DIRECT was refused");
    }

    @ParameterizedTest
    @CsvSource({"ufs:, 0", "xfs:, 0", "gpfs:, 0", "nfs:, 2"})
    void onlyNfsLocksPlainTransfers(String prefix, int locks) {
        io.withFile(
                        prefix + path,
                        Mode.READ_WRITE,
                        file -> file.write(0, ByteBuffer.allocate(8)).then(file.read(0, ByteBuffer.allocate(8))))
                .block();

        assertThat(driver.calls(LOCK)).hasSize(locks);
    }

    @Test
    void withNoHintsEveryKeyIsReportedAndAFileSystemBringsItsOwnDefaults() {
        Hints plain = io.withFile("ufs:" + path, Mode.READ, file -> Mono.just(file.hints()))
                .block();
        Hints gpfs = io.withFile("gpfs:" + path, Mode.READ, file -> Mono.just(file.hints()))
                .block();

        assertThat(plain.all()).hasSizeGreaterThan(35).allMatch(hint -> hint.source() == Hint.Source.DEFAULT);
        assertThat(hint(gpfs, "ind_wr_buffer_size"))
                .extracting(Hint::value, Hint::source)
                .containsExactly("4194304", Hint.Source.FILESYSTEM);
    }

    @Test
    void stripingOnALocalDiskIsUnusedWithTheReason() {
        Hints report = io.withFile(
                        path + ".new",
                        Mode.WRITE.and(Mode.CREATE),
                        Info.of("striping_factor", "4"),
                        file -> Mono.just(file.hints()))
                .block();

        assertThat(hint(report, "striping_factor").status()).isEqualTo(Hint.Status.UNUSED);
        assertThat(hint(report, "striping_factor").reason()).startsWith("it needs a striping file system");
    }

    @Test
    void setInfoChangesWhatTheOpenFileDoesAndKeepsTheRest() {
        ParallelFile file = open("ind_rd_buffer_size", "4k", "ind_wr_buffer_size", "2k");

        Hints after = file.setInfo(Info.of("ind_rd_buffer_size", "8k", "access_style", "random", "direct_read", "true"))
                .block();

        assertThat(driver.calls(ADVISE)).extracting(DriverCall::detail).endsWith(Advice.RANDOM);
        file.stream().blockLast();
        assertThat(largest(READ)).isEqualTo(8192);
        assertThat(hint(after, "ind_wr_buffer_size").value()).isEqualTo("2048");
        assertThat(hint(after, "direct_read").value()).isEqualTo("false");
        assertThat(hint(after, "direct_read").reason()).startsWith("unchanged");
    }

    @Test
    void setInfoWithOneBadValueChangesNothing() {
        ParallelFile file = open();
        Hints before = file.hints();

        Mono<Hints> change = file.setInfo(Info.of("access_style", "random", "ind_rd_buffer_size", "large"));

        assertThat(Fixtures.failureOf(change).errorClass()).isEqualTo(ErrorClass.INFO_VALUE);
        assertThat(file.hints()).isEqualTo(before);
        assertThat(driver.calls(ADVISE)).isEmpty();
    }

    @Test
    void aFilesOwnReportCanBeSetAgain() {
        ParallelFile file = open("striping_unit", "1M", "mine", "x");
        Info own = file.hints().toInfo();

        Hints again = file.setInfo(own).block();

        assertThat(again.toInfo()).isEqualTo(own);
        assertThat(again.warnings()).isEmpty();
    }
}
