package io.hintio.testing;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultyDriverTest {
    @Test
    void recordsFailsShortensAndHoldsCalls(@TempDir Path directory) {
        FaultyDriver driver = FaultyDriver.over("nio");
        Path path = directory.resolve("f");
        try (HintIO io = driver.builder().build()) {
            ParallelFile file = io.open(path.toString(), READ_WRITE.and(CREATE)).block();
            driver.on(WRITE).shorten(6);
            driver.on(WRITE).nth(3).fail(Errno.ENOSPC);
            Fault hold = driver.on(WRITE).hold();

            CompletableFuture<Long> held =
                    file.write(0, ByteBuffer.allocate(10)).toFuture();
            hold.awaitHits(1);
            assertThat(path).isEmptyFile();
            hold.release();

            assertThat(held.join()).isEqualTo(10);
            assertThat(Fixtures.failureOf(file.write(10, ByteBuffer.allocate(1)))
                            .errno())
                    .contains(Errno.ENOSPC);
        }
        assertThat(driver.calls())
                .map(DriverCall::toString)
                .containsExactly(
                        "OPEN f = 0",
                        "WRITE f 0+10 = 6",
                        "WRITE f 6+4 = 4",
                        "WRITE f 10+1 = No space left on device (ENOSPC)",
                        "CLOSE f = 0");
        assertThat(driver.breaches()).isEmpty();
    }
}
