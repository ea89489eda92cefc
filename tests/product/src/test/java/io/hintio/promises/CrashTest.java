package io.hintio.promises;

import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a sync or a replacing close has acknowledged outlives the process, and the machine. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class CrashTest {
    private static final int KILLED = 128 + 9;

    @TempDir
    Path scratch;

    @OnEveryDriver
    void aKilledProcessHasLostNothingThatItAcknowledged(String driver) throws IOException {
        Rig.require(driver);
        Random random = new Random(Effort.SEED + driver.hashCode());
        int kills = Effort.of(1, 67);
        long acknowledged = 0;
        for (int kill = 0; kill < kills; kill++) {
            Path directory = Files.createTempDirectory(scratch, "run");
            long seed = random.nextLong();
            Child.Result result;
            try (Child.Running child = ChildJvm.of(Journal.class)
                    .args(directory, seed)
                    .env("HINTIO_DRIVERS", driver)
                    .start()) {
                child.awaitOutput("synced " + (1 + random.nextInt(40)) + ".");
                LockSupport.parkNanos(random.nextInt(10_000_000));
                result = child.kill();
            }
            assertThat(result.exitCode()).as(result.err()).isEqualTo(KILLED);
            int synced = count(result.out(), "synced");
            new Journal(seed).verify(contentOf(directory), synced, count(result.out(), "replaced"));
            acknowledged += synced;
        }
        if (Effort.LONG) {
            System.out.println("kills: " + kills + " on " + driver + ", after " + acknowledged + " rounds in all");
        }
    }

    @OnEveryDriver
    void aPowerLossAtAnyCallLosesNothingThatWasAcknowledged(String driver) {
        Journal journal = new Journal(Effort.SEED);
        Random random = new Random(Effort.SEED);
        try (Rig rig = new Rig(driver)) {
            PowerCuts cuts = new PowerCuts(journal, new VolatileDisk(rig.driver, scratch));
            rig.driver.on().run(call -> cuts.cut());
            rig.driver.on(WRITE).delay(call -> Duration.ofNanos(random.nextInt(2_000_000)));

            journal.write(rig.io, scratch, Effort.of(6, 60), cuts::synced, cuts::replaced);

            assertThat(cuts.checks).hasSizeGreaterThan(100);
            cuts.checks.forEach(Runnable::run);
        }
    }

    private static int count(String output, String word) {
        return (int) output.lines().filter(line -> line.startsWith(word)).count();
    }

    private static Map<String, byte[]> contentOf(Path directory) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.toList()) {
                files.put(entry.getFileName().toString(), Files.readAllBytes(entry));
            }
        }
        return files;
    }

    /** Pairs what a power loss would leave at each moment with what had been acknowledged by then. */
    private static final class PowerCuts {
        final List<Runnable> checks = new ArrayList<>();
        private final Journal journal;
        private final VolatileDisk disk;
        private int synced;
        private int replaced;

        PowerCuts(Journal journal, VolatileDisk disk) {
            this.journal = journal;
            this.disk = disk;
        }

        synchronized void synced(int round) {
            synced = round;
            cut();
        }

        synchronized void replaced(int round) {
            replaced = round;
            cut();
        }

        synchronized void cut() {
            int syncedNow = synced;
            int replacedNow = replaced;
            for (Map<String, byte[]> files : List.of(disk.afterPowerLoss(false), disk.afterPowerLoss(true))) {
                checks.add(() -> journal.verify(files, syncedNow, replacedNow));
            }
        }
    }
}
