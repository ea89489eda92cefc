package io.hintio.hadoop.it;

import io.hintio.hadoop.it.jobs.TableJob;
import io.hintio.testing.SlowFs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times {@link TableJob} on hintio and on one of Hadoop's local file systems, which take turns in fresh JVMs. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class TableBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final String HINTIO = "fs.file.impl=" + Hadoop.FILE_SYSTEM;

    private record Contender(String name, List<String> settings) {}

    @TempDir
    Path directory;

    @TempDir
    Path settings;

    @Test
    void onSlowFs() {
        try (SlowFs slow = SlowFs.mountCached(directory, Duration.ofMillis(1))) {
            measure(
                            slow.path(),
                            stock("LocalFileSystem"),
                            new Contender("hintio", List.of(HINTIO)),
                            new Contender("with the committer", List.of(HINTIO, Hadoop.COMMITTER)))
                    .print("slowfs at 1 ms, with the kernel's caches");
        }
    }

    @Test
    void onDisk() {
        measure(
                        directory,
                        stock("RawLocalFileSystem"),
                        new Contender("hintio, no checksums", List.of(HINTIO, "fs.hintio.checksums=none")),
                        new Contender("hintio", List.of(HINTIO)))
                .print("Local disk");
    }

    private static Contender stock(String name) {
        return new Contender("`" + name + "`", List.of("fs.file.impl=org.apache.hadoop.fs." + name));
    }

    private Timings measure(Path storage, Contender... contenders) {
        Timings timings = new Timings();
        List<Contender> turns = new ArrayList<>(List.of(contenders));
        for (int round = 0; round < ROUNDS; round++, Collections.rotate(turns, 1)) {
            for (Contender contender : turns) {
                String printed = new Hadoop(Host.HADOOP_3_5_0, settings)
                        .java(TableJob.class.getName())
                        // Takes back the quick start that tests' JVMs have.
                        .options("-XX:TieredStopAtLevel=4")
                        .args(Stream.concat(Stream.of(storage), contender.settings().stream())
                                .toArray())
                        .deadline(Duration.ofMinutes(15))
                        .run()
                        .succeeded()
                        .out();
                timings.add(contender.name(), new Printed(printed));
            }
        }
        return timings;
    }
}
