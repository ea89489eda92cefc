package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.EtlJob;
import io.hintio.hadoop.it.jobs.FileSystemJob;
import io.hintio.hadoop.it.jobs.UnrulyTasksJob;
import io.hintio.hadoop.it.jobs.WritesJob;
import io.hintio.testing.CephFs;
import io.hintio.testing.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The committer and the plugin, in real Spark. */
class CommitterIT {
    private static final String PROTOCOL = "spark.sql.sources.commitProtocolClass";
    private static final String SPARKS = "org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol";

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"SPARK_3_5", "SPARK_4_3"})
    void everyKindOfWriteGivesTheRowsAndNamesOfSparksOwnProtocol(Host host) throws IOException {
        // The launcher makes Hadoop's own file system to find these, before any plugin runs.
        String pyFiles = "spark.submit.pyFiles=" + Files.createFile(directory.resolve("library.py"));
        SparkApp spark = start(host, SparkApp.LOCAL, pyFiles);
        try (spark) {
            assertTakenOver(spark);
            Printed hintio = spark.run(WritesJob.class, directory.resolve("hintio"));
            Printed stock = spark.run(WritesJob.class, directory.resolve("stock"), PROTOCOL, SPARKS);

            assertThat(hintio.all("rows")).hasSize(10).isEqualTo(stock.all("rows"));
            assertThat(hintio.all("names")).isEqualTo(stock.all("names"));
            assertThat(hintio.all("failed")).hasSize(1);
            assertThat(hintio.one("kept")).containsExactly("12");
            assertThat(stock.one("kept")).containsExactly("0");
        }
        assertThat(spark.log())
                .contains("hintio's committer is not used for", "Parquet's summary files")
                .containsOnlyOnce("hintio summary of the driver: ")
                .doesNotContain("is off");
    }

    @Test
    void aSpeculativeAttemptAndAKilledExecutorLeaveEachRowOnce() throws IOException {
        assumeTrue(Effort.FULL, "needs -Dfull");
        SparkApp spark = start(
                Host.SPARK_4_3,
                "local-cluster[1,2,1024]",
                "spark.cores.max=2",
                "spark.speculation=true",
                "spark.speculation.efficiency.enabled=false",
                "spark.speculation.quantile=0.5",
                "spark.speculation.multiplier=1.1");
        try (spark) {
            assertTakenOver(spark);
            Printed printed = spark.run(UnrulyTasksJob.class, directory);

            assertThat(printed.one("stall")).containsExactly("400", "400", "1", "true");
            assertThat(printed.one("die")).containsExactly("400", "400", "1", "true");
        }
        assertThat(directory.resolve("table").toFile().list())
                .containsExactlyInAnyOrder("p=0", "p=1", "p=2", "_SUCCESS", "._SUCCESS.crc");
        assertThat(spark.log()).containsPattern("hintio summary of the driver and [23] executors");
    }

    @Test
    void aJobOnTheCephSchemeGivesTheRowsThatItGivesOnALocalDisk() {
        Path mounted = CephFs.directory().truth();
        Map<String, String> cluster = Map.of("CEPH_CONF", CephFs.sharedConfiguration());
        String quick = "spark.driver.extraJavaOptions=" + SparkApp.QUICK_JVM;
        try (SparkApp spark = new SparkApp(Host.SPARK_3_5, Setup.PLUGIN, SparkApp.LOCAL, cluster, quick)) {
            String unmounted = CephFs.withoutMount(mounted).toString().replace(":", "://");

            assertThat(spark.run(EtlJob.class, unmounted, 2).one("rows"))
                    .isEqualTo(spark.run(EtlJob.class, directory, 2).one("rows"));
        }
        assertThat(mounted.resolve("compacted").toFile().list())
                .containsExactlyInAnyOrder("p=0", "p=1", "_SUCCESS", "._SUCCESS.crc");
    }

    @Test
    void settingsThatStandInThePluginsWayAreNamedAtTheStart() throws IOException {
        String stock = "org.apache.hadoop.fs.LocalFileSystem";
        try (SparkApp spark =
                start(Host.SPARK_3_5, SparkApp.LOCAL, PROTOCOL + "=" + SPARKS, "spark.hadoop.fs.file.impl=" + stock)) {
            assertThat(spark.run(FileSystemJob.class).one("driver")).containsExactly(stock);
            assertThat(spark.log())
                    .contains(
                            "hintio's committer is off, because " + PROTOCOL + " is set to " + SPARKS,
                            "hintio's file system is off, because fs.file.impl is set to " + stock);
        }
    }

    private static SparkApp start(Host host, String master, String... more) {
        List<String> settings = new ArrayList<>(List.of(more));
        settings.add("spark.driver.extraJavaOptions=" + SparkApp.QUICK_JVM);
        settings.add("spark.executor.extraJavaOptions=" + SparkApp.QUICK_JVM);
        return new SparkApp(host, Setup.PLUGIN, master, settings.toArray(String[]::new));
    }

    private static void assertTakenOver(SparkApp spark) {
        Printed printed = spark.run(FileSystemJob.class);
        assertThat(printed.one("protocol")).containsExactly("io.hintio.spark.HintCommitProtocol");
        assertThat(printed.one("driver")).containsExactly(Hadoop.FILE_SYSTEM);
        assertThat(printed.one("task")).containsExactly(Hadoop.FILE_SYSTEM);
    }
}
