package io.hintio.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job with {@code HINTIO_STATS} prints on real mounts, and that following the advice saves the calls. */
class SummaryAtCloseTest {
    @TempDir
    Path directory;

    @Test
    void aRemoteMountGetsTheAdviceAndFollowingItSavesTheOpens() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO)) {
            Path file = Files.write(slow.resolve("data"), new byte[10]);

            assertThat(summary(file, ""))
                    .contains(
                            "open 100",
                            "calls about names dominate on mount " + slow.path() + ": ",
                            "try the hint \"hintio_keep_open 30s\" (mount " + slow.path() + ": 99 of 100 ");
            assertThat(summary(file, "hintio_keep_open=1h"))
                    .containsPattern("open 1\\b")
                    .doesNotContain("hintio_keep_open");
        }
    }

    @Test
    void aLocalDiskGetsNone() throws IOException {
        assertThat(summary(Files.write(directory.resolve("data"), new byte[10]), ""))
                .contains("open 100")
                .doesNotContain("dominate", "hintio_keep_open");
    }

    private static String summary(Path file, String hints) {
        return ChildJvm.of(Job.class)
                .args(file)
                .env("HINTIO_STATS", "y")
                .env("HINTIO_HINTS", hints)
                .run()
                .succeeded()
                .err();
    }

    /** Looks at one file and reads it, a hundred times. */
    static final class Job {
        private Job() {}

        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                for (int i = 0; i < 100; i++) {
                    io.stat(args[0]).block();
                    io.withFile(args[0], Mode.READ, file -> file.read(0, ByteBuffer.allocate(10)))
                            .block();
                }
            }
        }
    }
}
