package io.hintio.promises;

import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.testing.Effort;
import io.hintio.testing.Exerciser;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Random operations, many in flight, give what a byte array gives. So do the calls of a blocking caller. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class ModelTest {
    private static final int OPERATIONS = Effort.of(3000, 250_000);
    private static final int BETWEEN_CLOSES = 1000;

    @TempDir
    Path directory;

    @OnEveryDriver
    void buffered(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver)) {
            exercise(io, driver, 0, () -> {}, "ind_rd_buffer_size", "8k", "ind_wr_buffer_size", "8k");
        }
    }

    @OnEveryDriver
    void direct(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver)) {
            exercise(io, driver, 1, () -> {}, "direct_read", "true", "direct_write", "true");
        }
    }

    @OnEveryDriver
    void sievedWithLittleMemoryAndAShortQueue(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver, "HINTIO_POOL_SIZE", "64k", "HINTIO_QUEUE_DEPTH", "5")) {
            exercise(io, driver, 2, () -> {}, "romio_ds_read", "enable", "romio_ds_write", "enable");
        }
    }

    @OnEveryDriver
    void withShortInterruptedAndReorderedCalls(String driver) throws IOException {
        try (Rig rig = new Rig(driver)) {
            Random random = new Random(Effort.SEED);
            rig.driver
                    .on(READ, WRITE)
                    .where(call -> random.nextInt(4) == 0)
                    .shorten(call -> 1 + random.nextInt((int) call.length()));
            rig.driver.on(READ, WRITE).where(call -> random.nextInt(20) == 0).fail(Errno.EINTR);
            rig.driver
                    .on()
                    .where(call -> random.nextInt(20) == 0)
                    .delay(call -> Duration.ofNanos(random.nextInt(500_000)));
            exercise(rig.io, driver, 3, rig.driver::forgetCalls, "ind_wr_buffer_size", "16k");
        }
    }

    private void exercise(HintIO io, String driver, int variant, Runnable betweenRounds, String... hints)
            throws IOException {
        Path model = directory.resolve("model");
        Exerciser exerciser = new Exerciser(io, model, model, 4 * Effort.SEED + variant, hints);
        BlockingExerciser blocking =
                new BlockingExerciser(io, directory.resolve("blocking"), 4 * Effort.SEED + variant, hints);
        try {
            while (exerciser.steps() < OPERATIONS) {
                exerciser.run(BETWEEN_CLOSES);
                blocking.run(BETWEEN_CLOSES / 4, true);
                blocking.run(BETWEEN_CLOSES / 10, false);
                betweenRounds.run();
            }
        } catch (AssertionError failure) {
            throw new AssertionError("with -Dseed=" + Effort.SEED + ", " + failure.getMessage(), failure);
        }
        assertThat(exerciser.mostInFlight()).isGreaterThan(16);
        if (Effort.LONG) {
            System.out.println(
                    "model: " + exerciser.steps() + " operations on " + driver + " " + String.join(" ", hints));
        }
    }
}
