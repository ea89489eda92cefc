package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.jobs.EtlJob;
import io.hintio.hadoop.it.jobs.LeanFileSystem;
import io.hintio.testing.CephFs;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times {@link EtlJob}. The set-ups take turns in one Spark, after a small round that warms it up. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class EtlBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final int PARTITIONS = Integer.getInteger("partitions", 30);
    private static final String SPARKS = "org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol";
    private static final String OURS = "io.hintio.spark.HintCommitProtocol";
    private static final List<Contender> CONTENDERS = List.of(
            new Contender("expert", LeanFileSystem.class.getName(), "none", SPARKS),
            new Contender("hintio", Hadoop.FILE_SYSTEM, "all", OURS),
            new Contender("hintio, no checksums", Hadoop.FILE_SYSTEM, "none", OURS),
            new Contender("stock", "org.apache.hadoop.fs.LocalFileSystem", "all", SPARKS));

    @TempDir
    Path directory;

    private record Contender(String name, String fileSystem, String checksums, String protocol) {
        Printed run(SparkApp spark, Path place, int partitions) {
            boolean expert = name.equals("expert");
            return spark.run(
                    EtlJob.class,
                    place,
                    partitions,
                    "fs.file.impl=" + fileSystem,
                    "fs.hintio.checksums=" + checksums,
                    "io.file.buffer.size=" + (expert ? 1 << 20 : 65536),
                    "mapreduce.fileoutputcommitter.algorithm.version=" + (expert ? 2 : 1),
                    "parquet.hadoop.vectored.io.enabled=" + !expert,
                    "spark.sql.sources.commitProtocolClass=" + protocol);
        }
    }

    @Test
    void onCephFs() {
        measure(CephFs.directory().a()).print("CephFS");
    }

    @Test
    void onSlowFs() {
        try (SlowFs slow = SlowFs.mountCached(directory, Duration.ofMillis(1))) {
            measure(slow.path()).print("slowfs at 1 ms, with the kernel's caches");
        }
    }

    @Test
    void onTmpfs() {
        try (Tmpfs memory = Tmpfs.mount(directory, 1 << 30)) {
            measure(memory.path()).print("tmpfs");
        }
    }

    private static Timings measure(Path storage) {
        Timings timings = new Timings();
        try (SparkApp spark = new SparkApp(Host.SPARK_4_3, SparkApp.Setup.BUNDLE, SparkApp.LOCAL)) {
            for (int round = 0; round <= ROUNDS; round++) {
                Set<List<String>> rows = new HashSet<>();
                for (Contender contender : CONTENDERS) {
                    Path place = storage.resolve(round + "-" + CONTENDERS.indexOf(contender));
                    Printed printed = contender.run(spark, place, round == 0 ? 4 : PARTITIONS);
                    rows.add(printed.one("rows"));
                    if (round > 0) {
                        timings.add(contender.name(), printed);
                    }
                }
                assertThat(rows).hasSize(1);
            }
        }
        return timings;
    }
}
