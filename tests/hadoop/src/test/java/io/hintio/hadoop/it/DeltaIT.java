package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.DeltaJob;
import io.hintio.hadoop.it.jobs.DeltaLogWriter;
import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.Effort;
import io.hintio.testing.SharedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two writers of one Delta table, on two clients of a real CephFS. */
class DeltaIT {
    private static final int VERSIONS = Effort.of(40, 500);

    @TempDir
    Path settings;

    static List<Host> hosts() {
        return Effort.LONG ? List.of(Host.DELTA_3_3, Host.DELTA_4_0) : List.of(Host.DELTA_4_0);
    }

    @Test
    void ofTwoWritersThatRaceForAVersionExactlyOneIsToldThatItWon() throws IOException {
        SharedDirectory log = CephFs.directory();

        Map<String, Printed> writers = race(log, hadoop());

        assertThat(lostCommits(log, writers)).isEmpty();
        assertThat(writers.values().stream().flatMap(writer -> writer.all("committed").stream()))
                .hasSize(VERSIONS)
                .doesNotHaveDuplicates();
        assertThat(log.truth().toFile().list()).as("no temporary file is left").hasSize(VERSIONS);
    }

    /** Shows that the race is close enough to find the fault, and that a site's own choice of class is kept. */
    @Test
    void theSameRaceLosesCommitsOnHadoopsOwnFileContext() throws IOException {
        SharedDirectory log = CephFs.directory();
        Hadoop hadoop = hadoop();
        Path site = settings.resolve("core-site.xml");
        Files.writeString(site, Files.readString(site).replace("</configuration>", """
                  <property>
                    <name>fs.AbstractFileSystem.file.impl</name><value>org.apache.hadoop.fs.local.RawLocalFs</value>
                  </property>
                </configuration>
                """));

        assertThat(lostCommits(log, race(log, hadoop))).isNotEmpty();
    }

    @ParameterizedTest
    @MethodSource("hosts")
    void everyAppendOfTwoSparkWritersIsInTheTable(Host host) {
        SharedDirectory table = CephFs.directory();
        int rounds = Effort.of(2, 12);

        Printed printed = SparkApp.shared(host, Setup.BUNDLE, SparkApp.LOCAL)
                .run(DeltaJob.class, rounds, table.a(), table.b(), table.truth());

        assertThat(printed.all("row"))
                .extracting(row -> Integer.parseInt(row.get(0)))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 2 * rounds).boxed().toList());
        assertThat(table.truth().resolve("_delta_log").resolve(DeltaLogWriter.fileOf(2 * rounds)))
                .exists();
        assertThat(printed.all("renames"))
                .filteredOn(
                        mount -> table.a().startsWith(mount.get(0)) || table.b().startsWith(mount.get(0)))
                .filteredOn(mount -> Long.parseLong(mount.get(1)) >= rounds)
                .as("the clients whose commits hintio made")
                .hasSize(2);
    }

    private Hadoop hadoop() {
        List<Path> jars = new ArrayList<>(Host.HADOOP_3_3_4.jars());
        jars.addAll(Jars.named("delta-storage"));
        return new Hadoop(jars, settings);
    }

    private Map<String, Printed> race(SharedDirectory log, Hadoop hadoop) {
        String fromA = settings.resolve("from-a").toString();
        String fromB = settings.resolve("from-b").toString();
        Child.of("mkfifo", fromA, fromB).run().succeeded();
        try (Child.Running a = writer(hadoop, log.a(), "a", VERSIONS, fromA, fromB);
                Child.Running b = writer(hadoop, log.b(), "b", VERSIONS, fromB, fromA)) {
            return Map.of(
                    "a", new Printed(a.await().succeeded().out()),
                    "b", new Printed(b.await().succeeded().out()));
        }
    }

    private static Child.Running writer(Hadoop hadoop, Object... arguments) {
        return hadoop.java(DeltaLogWriter.class.getName())
                .args(arguments)
                .deadline(Duration.ofMinutes(8))
                .start();
    }

    /** The versions that a writer was told it had committed, and which hold the other's content. */
    private static List<Integer> lostCommits(SharedDirectory log, Map<String, Printed> writers) throws IOException {
        List<Integer> lost = new ArrayList<>();
        for (var writer : writers.entrySet()) {
            for (List<String> commit : writer.getValue().all("committed")) {
                int version = Integer.parseInt(commit.get(0));
                if (!Files.readString(log.truth().resolve(DeltaLogWriter.fileOf(version)))
                        .equals(writer.getKey() + "\n")) {
                    lost.add(version);
                }
            }
        }
        return lost;
    }
}
