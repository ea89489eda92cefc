package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

/**
 * Slow storage never stalls an event loop. So that a busy machine cannot fail it, this counts only the time that the
 * loop's thread slept. With {@code -Dstrict}, for a quiet machine, every millisecond between two turns counts.
 */
@Slow
class LoopStallTest {
    private static final boolean STRICT = Boolean.getBoolean("strict");
    private static final int DELAY_MILLIS = STRICT ? 200 : 400;
    private static final int LIMIT_MILLIS = STRICT ? 50 : 350;

    @ParameterizedTest(name = "{0} on {1} loops")
    @CsvSource({"uring, io_uring", "posix, nio", "nio, nio"})
    void slowStorageStallsNoLoop(String driver, String transport, @TempDir Path directory) throws IOException {
        Machine.require(Files.exists(Path.of("/proc/thread-self/schedstat")), "the scheduler's statistics in /proc");
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(DELAY_MILLIS))) {
            Child child = Tour.prepare(
                    ChildJvm.of(Pulse.class).options("-Dstrict=" + STRICT),
                    driver,
                    transport,
                    slow.path(),
                    slow.backing(),
                    directory);

            List<Gap> gaps =
                    child.run().succeeded().out().lines().map(Gap::parse).toList();

            System.out.println(driver + " on slowfs at " + DELAY_MILLIS + " ms: " + gaps.get(0));
            assertThat(gaps.get(0).counted()).as("the tour's " + gaps.get(0)).isLessThan(LIMIT_MILLIS);
            assertThat(gaps.get(1).counted())
                    .as("a blocking read's " + gaps.get(1))
                    .isGreaterThan(LIMIT_MILLIS);
        }
    }

    private record Gap(long longestMillis, long longestAsleepMillis) {
        static Gap parse(String line) {
            String[] words = line.split(" ");
            return new Gap(Long.parseLong(words[0]), Long.parseLong(words[1]));
        }

        long counted() {
            return STRICT ? longestMillis : longestAsleepMillis;
        }
    }

    /** Prints the longest gaps between a timer's ticks: during a tour, and then during a read that blocks. */
    static final class Pulse {
        private long lastTick = System.nanoTime();
        private long lastAwake = awakeNanos();
        private long longest;
        private long longestAsleep;

        public static void main(String[] args) {
            Tour tour = new Tour(args);
            Pulse pulse = tour.onLoop(() -> {
                Pulse started = new Pulse();
                tour.loop().owner().setPeriodic(1, timer -> started.tick());
                return Mono.just(started);
            });
            pulse.report(tour);
            tour.take(STRICT);
            System.out.println(pulse.report(tour));
            tour.onLoop(() -> Mono.fromCallable(() -> Files.readAllBytes(Path.of(args[0], "site.hints"))));
            System.out.println(pulse.report(tour));
        }

        private String report(Tour tour) {
            CompletableFuture<long[]> gaps = new CompletableFuture<>();
            tour.loop()
                    .owner()
                    .setTimer(
                            20,
                            timer -> tour.loop().runOnContext(now -> {
                                tick();
                                gaps.complete(new long[] {longest, longestAsleep});
                                longest = 0;
                                longestAsleep = 0;
                            }));
            return gaps.join()[0] / 1_000_000 + " " + gaps.join()[1] / 1_000_000;
        }

        private void tick() {
            long awake = awakeNanos();
            long now = System.nanoTime();
            longest = Math.max(longest, now - lastTick);
            // Read on both sides of the clock, so that losing the processor in between never counts as sleep.
            longestAsleep = Math.max(longestAsleep, now - lastTick - (awakeNanos() - lastAwake));
            lastTick = now;
            lastAwake = awake;
        }

        /** How long this thread has run, or been ready to. */
        private static long awakeNanos() {
            try {
                String[] fields =
                        Files.readString(Path.of("/proc/thread-self/schedstat")).split(" ");
                return Long.parseLong(fields[0]) + Long.parseLong(fields[1]);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
