package io.hintio.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.Segment;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The summary of real files. Slow storage is a delay in the driver. */
class StatsSummaryTest {
    private static final Duration ROUND_TRIP = Duration.ofMillis(20);

    @TempDir
    Path directory;

    private final FaultyDriver driver = FaultyDriver.over("nio");
    private final HintIO io = driver.builder().build();
    private final StatsSummary summary = new StatsSummary(System::nanoTime);

    @AfterEach
    void stop() {
        io.close();
    }

    @Test
    void givesTheTotalsAndEachFileWithItsNameEscaped() {
        use("a\nb", Info.empty(), file -> file.write(0, ByteBuffer.allocate(3000)));
        use("c", Info.empty(), file -> file.write(0, ByteBuffer.allocate(10)));

        assertThat(text())
                .startsWith(
                        "hintio stats: opens 2, syncs 0, locks 0\n  write: 2 requests for 3010 bytes; 2 calls moved 3010")
                .contains("sizes: 1 up to 16 B, 1 up to 4 KiB", "/a\\nb (nio, ", "    write: 1 requests for 10 bytes")
                .doesNotContain("try the hint", "read:");
    }

    @Test
    void listsOnlyTheBusiestFiles() {
        driver.on(DriverCall.Kind.WRITE).file("busy").delay(Duration.ofMillis(300));
        for (int i = 0; i < 30; i++) {
            use(i == 20 ? "busy" : "f" + i, Info.empty(), file -> file.write(0, ByteBuffer.allocate(1)));
        }

        assertThat(text().lines().filter(line -> line.startsWith("  file ")))
                .hasSize(10)
                .anyMatch(line -> line.contains("/busy "));
    }

    @Test
    void suggestsALargerBufferForAStreamOfSlowCallsAndNotOnceItIsTaken() {
        driver.on(DriverCall.Kind.WRITE).delay(ROUND_TRIP);
        Function<ParallelFile, Mono<?>> stream =
                file -> file.write(Flux.range(0, 100).map(i -> ByteBuffer.allocate(8192)));

        use("taken", Info.of("ind_wr_buffer_size", "4194304"), stream);
        assertThat(text()).doesNotContain("try the hint");

        use("small", Info.of("ind_wr_buffer_size", "8k"), stream);
        assertThat(text())
                .contains("try the hint \"ind_wr_buffer_size 4194304\"", "small: 100 writes averaged 8192 bytes");
    }

    @Test
    void suggestsSievingForManySmallSlowReads() {
        driver.on(DriverCall.Kind.READ).delay(ROUND_TRIP);

        use("data", Info.of("romio_ds_read", "disable"), file -> readScattered(file, 100, 1000));

        assertThat(text()).contains("try the hint \"romio_ds_read enable\"");
    }

    @Test
    void suggestsLessSievingWhenItMovesMostlyHoles() {
        use("data", Info.of("romio_ds_read", "enable"), file -> readScattered(file, 300, 100_000));

        assertThat(text()).contains("try the hint \"romio_ds_read automatic\"", "for 3000 asked for");
    }

    private static Mono<?> readScattered(ParallelFile file, int pieces, long stride) {
        List<Segment> segments = IntStream.range(0, pieces)
                .mapToObj(i -> new Segment(i * stride, ByteBuffer.allocate(10)))
                .toList();
        return file.setSize(pieces * stride).then(file.read(segments));
    }

    private void use(String name, Info info, Function<ParallelFile, Mono<?>> work) {
        Modes mode = Mode.READ_WRITE.and(Mode.CREATE);
        ParallelFile file = io.open(directory + "/" + name, mode, info).block();
        work.apply(file).then(file.close()).block();
        summary.fileClosed(
                new ClosedFile(file.path(), Path.of(file.path()), "/", mode.toSet(), 1, file.stats(), file.hints()));
    }

    private String text() {
        return summary.text(io.stats(), mount -> true);
    }
}
