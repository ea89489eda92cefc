package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.StreamingJob;
import io.hintio.testing.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stock Spark and Spark on the bundle take turns on the same checkpoints. */
class StreamingIT {
    @TempDir
    Path directory;

    private final List<String> given = new ArrayList<>();
    private int turns;

    static List<Host> hosts() {
        return Effort.LONG ? List.of(Host.SPARK_3_5, Host.SPARK_4_0, Host.SPARK_4_3) : List.of(Host.SPARK_4_3);
    }

    @ParameterizedTest
    @MethodSource("hosts")
    void noRowIsLostOrRepeatedWhenTheFileSystemChanges(Host host) throws IOException {
        takeTurn(host, Setup.STOCK);
        takeTurn(host, Setup.BUNDLE);
        takeTurn(host, Setup.STOCK);

        forgetTheLastCommit();
        takeTurn(host, Setup.BUNDLE);
        forgetTheLastCommit();
        takeTurn(host, Setup.STOCK);
    }

    /** Adds one file, half of whose rows the one before it had too. Its name needs escaping in a URI. */
    private void takeTurn(Host host, Setup setup) throws IOException {
        List<String> rows = IntStream.range(10 * turns, 10 * turns + 20)
                .mapToObj(Integer::toString)
                .toList();
        Files.write(Files.createDirectories(directory.resolve("in")).resolve("turn " + turns++ + " 100%.txt"), rows);
        given.addAll(rows);

        Printed printed = SparkApp.shared(host, setup, SparkApp.CLUSTER).run(StreamingJob.class, directory);

        assertThat(printed.all("all")).extracting(row -> row.get(0)).containsExactlyInAnyOrderElementsOf(given);
        assertThat(printed.all("distinct"))
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrderElementsOf(new HashSet<>(given));
        assertThat(printed.one("checkpoints")).containsExactly(setup == Setup.STOCK ? "LocalFs" : "HintFs");
    }

    /** Leaves the checkpoints as a crash just before the last commit would, so that the batch is run again. */
    private void forgetTheLastCommit() throws IOException {
        for (String query : StreamingJob.QUERIES) {
            Path commits = directory.resolve("checkpoints").resolve(query).resolve("commits");
            Files.delete(commits.resolve(Integer.toString(turns - 1)));
            Files.deleteIfExists(commits.resolve("." + (turns - 1) + ".crc"));
        }
    }
}
