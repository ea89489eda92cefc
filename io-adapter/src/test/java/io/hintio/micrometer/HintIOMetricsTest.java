package io.hintio.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HintIOMetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void theMetersFollowTheCounters(@TempDir Path directory) {
        try (HintIO io = HintIO.create()) {
            new HintIOMetrics(io, Tags.of("app", "test")).bindTo(registry);
            ParallelFile file = io.open(directory + "/data", Mode.READ_WRITE.and(Mode.CREATE))
                    .block();
            file.write(0, ByteBuffer.allocate(4096))
                    .then(file.write(4096, ByteBuffer.allocate(4097)))
                    .then(file.read(8000, ByteBuffer.allocate(1000)))
                    .then(file.sync())
                    .block();

            assertThat(count("moved", "direction", "write")).isEqualTo(8193);
            assertThat(count("requested", "direction", "read")).isEqualTo(1000);
            assertThat(count("moved", "direction", "read")).isEqualTo(193);
            assertThat(count("requests", "direction", "write")).isEqualTo(2);
            assertThat(count("requests.sized", "direction", "write", "le", "256"))
                    .isZero();
            assertThat(count("requests.sized", "direction", "write", "le", "4096"))
                    .isEqualTo(1);
            assertThat(count("requests.sized", "direction", "write", "le", "65536"))
                    .isEqualTo(2);
            assertThat(count("syncs")).isEqualTo(1);
            assertThat(count("calls", "direction", "write")).isEqualTo(2);
            assertThat(count("busy", "direction", "write"))
                    .isEqualTo(io.stats().writes().time().toNanos() / 1e9);
            assertThat(registry.get("hintio.files.open").gauge().value()).isEqualTo(1);
            file.close().block();
            assertThat(registry.get("hintio.files.open").gauge().value()).isZero();
        }
    }

    @Test
    void aMountGetsItsMetersWhenItComesIntoUse(@TempDir Path directory) {
        try (HintIO io = HintIO.create()) {
            new HintIOMetrics(io, Tags.of("app", "test")).bindTo(registry);

            io.withFile(
                            directory.resolve("a"),
                            Mode.WRITE.and(Mode.CREATE),
                            file -> file.write(0, ByteBuffer.allocate(5)))
                    .then(io.stat(directory).repeat(2).then())
                    .block();

            String point = io.stats().mounts().stream()
                    .filter(mount -> mount.writtenBytes() > 0)
                    .findFirst()
                    .orElseThrow()
                    .point();
            assertThat(count("mount.names", "mount", point, "call", "stat")).isEqualTo(3);
            assertThat(count("mount.moved", "mount", point, "direction", "write"))
                    .isEqualTo(5);
            assertThat(registry.get("hintio.mount.stalled")
                            .tag("mount", point)
                            .gauge()
                            .value())
                    .isZero();
        }
    }

    private double count(String name, String... tags) {
        return registry.get("hintio." + name)
                .tag("app", "test")
                .tags(tags)
                .functionCounter()
                .count();
    }
}
