package io.hintio.hadoop.it;

import io.hintio.hadoop.it.jobs.TableJob;
import io.hintio.testing.SlowFs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times {@link TableJob} on hintio and on Hadoop's two local file systems, which take turns in fresh JVMs. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class TableBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final List<Map.Entry<String, String>> FILE_SYSTEMS = List.of(
            Map.entry(Timings.HINTIO, Hadoop.FILE_SYSTEM),
            Map.entry("`LocalFileSystem`", "org.apache.hadoop.fs.LocalFileSystem"),
            Map.entry("`RawLocalFileSystem`", "org.apache.hadoop.fs.RawLocalFileSystem"));

    @TempDir
    Path directory;

    @TempDir
    Path settings;

    @Test
    void onSlowFs() {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(1), Duration.ofMillis(1))) {
            measure(slow.path()).print("slowfs at 1 ms for bytes and for names");
        }
    }

    @Test
    void onDisk() {
        measure(directory).print("Local disk");
    }

    private Timings measure(Path storage) {
        Timings timings = new Timings();
        List<Map.Entry<String, String>> turns = new ArrayList<>(FILE_SYSTEMS);
        for (int round = 0; round < ROUNDS; round++, Collections.rotate(turns, 1)) {
            for (var fileSystem : turns) {
                String printed = new Hadoop(Host.HADOOP_3_5_0, settings)
                        .java(TableJob.class.getName())
                        // Takes back the quick start that tests' JVMs have.
                        .options("-XX:TieredStopAtLevel=4")
                        .args(storage, fileSystem.getValue())
                        .deadline(Duration.ofMinutes(15))
                        .run()
                        .succeeded()
                        .out();
                timings.add(fileSystem.getKey(), new Printed(printed));
            }
        }
        return timings;
    }
}
