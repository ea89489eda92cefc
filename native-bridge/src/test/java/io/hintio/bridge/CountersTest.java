package io.hintio.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Segment;
import io.hintio.core.Stats;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** The counters against what the driver itself saw, since a profiler cannot see io_uring. */
class CountersTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"uring", "posix", "nio"})
    void equalTheCallsAndBytesOfEveryDriver(String name) {
        String path = directory.resolve("data").toString();
        try (HintIO probe = HintIO.builder()
                .settings(Fixtures.settings("HINTIO_DRIVERS", name))
                .build()) {
            Machine.require(
                    probe.hints(path, Info.empty()).onErrorComplete().block() != null, "the " + name + " driver");
        }
        FaultyDriver driver = FaultyDriver.over(name);
        driver.on(DriverCall.Kind.READ, DriverCall.Kind.WRITE).shorten(30_000);
        try (HintIO io = driver.builder().build()) {
            ParallelFile file = io.open(path, Mode.READ_WRITE.and(Mode.CREATE)).block();
            file.write(0, ByteBuffer.allocate(100_000))
                    .then(file.write(100_000, Flux.range(0, 50).map(i -> ByteBuffer.allocateDirect(1000))))
                    .then(file.sync())
                    .then(file.readFully(5, ByteBuffer.allocate(70_000)))
                    .then(file.read(
                            List.of(new Segment(0, ByteBuffer.allocate(10)), new Segment(90, ByteBuffer.allocate(10)))))
                    .thenMany(file.stream())
                    .then(file.close())
                    .block();

            for (Stats stats : List.of(file.stats(), io.stats())) {
                assertThat(stats.writes().requestedBytes()).isEqualTo(150_000);
                assertThat(stats.writes().movedBytes()).isEqualTo(150_000);
                assertThat(stats.reads().requestedBytes()).isEqualTo(70_000 + 20 + 150_000);
                assertMatches(stats.writes(), driver.calls(DriverCall.Kind.WRITE));
                assertMatches(stats.reads(), driver.calls(DriverCall.Kind.READ));
                assertThat(stats.syncs()).isOne();
            }
        }
    }

    private static void assertMatches(Stats.Transfers counted, List<DriverCall> seen) {
        assertThat(counted.calls()).isEqualTo(seen.size());
        assertThat(counted.movedBytes())
                .isEqualTo(seen.stream().mapToLong(DriverCall::result).sum());
        assertThat(counted.requestSizes().stream().mapToLong(Long::longValue).sum())
                .isEqualTo(counted.requests());
        assertThat(counted.time()).isPositive();
    }
}
