package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.ParquetJob;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@link ParquetJob} on each Spark. */
class ParquetIT {
    @TempDir
    Path settings;

    @TempDir
    Path data;

    @ParameterizedTest
    @CsvSource({"SPARK_3_5, 2, false", "SPARK_4_0, 1, true", "SPARK_4_3, 2, true"})
    void writesAndQueriesParquetThroughHintio(Host host, int jvms, boolean hasVectoredReads) throws IOException {
        SparkApp spark = SparkApp.shared(host, Setup.BUNDLE, jvms == 1 ? SparkApp.LOCAL : SparkApp.CLUSTER);
        int logged = spark.log().length();

        Printed printed = spark.run(ParquetJob.class, data);

        assertThat(printed.all("rows")).hasSize(4).containsOnly(printed.one("expected"));
        List<List<String>> executors = printed.all("after");
        assertThat(executors).hasSize(jvms).allSatisfy(executor -> {
            assertThat(executor.get(0).equals(printed.one("driver").get(0)))
                    .as("runs in the driver's JVM")
                    .isEqualTo(jvms == 1);
            assertThat(executor.get(1)).isEqualTo(spark.hints() + ":1");
        });
        long stored =
                files("hinted", ".parquet").stream().mapToLong(File::length).sum();
        assertThat(growth(printed, 2))
                .as("bytes written, with 1% of checksums")
                .isBetween(stored, stored + stored / 50);
        assertThat(growth(printed, 3)).as("write calls under the site's 16 KiB").isGreaterThanOrEqualTo(stored / 16384);
        assertThat(growth(printed, 4)).as("bytes read").isGreaterThan(stored);
        assertThat(files("hinted", ".crc")).isNotEmpty().hasSameSizeAs(files("stock", ".crc"));
        String log = spark.log().substring(logged);
        assertThat(log.contains("with vectored IO")).as("vectored reads").isEqualTo(hasVectoredReads);
        assertThat(log).doesNotContain("readVectored() failed", "WARN io.hintio", "ERROR io.hintio");
        Hadoop.requireRing(new Hadoop(host, settings)
                .shell()
                .args("-cat", spark.hints())
                .env("HINTIO_DRIVERS", "uring")
                .run());
        assertThat(executors).extracting(executor -> executor.get(5)).containsOnly("uring");
    }

    /** Of a counter, over all executors. */
    private static long growth(Printed printed, int field) {
        return total(printed.all("after"), field) - total(printed.all("before"), field);
    }

    private static long total(List<List<String>> executors, int field) {
        return executors.stream()
                .mapToLong(executor -> Long.parseLong(executor.get(field)))
                .sum();
    }

    private List<File> files(String table, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(data.resolve(table))) {
            return all.filter(path -> path.toString().endsWith(suffix))
                    .map(Path::toFile)
                    .toList();
        }
    }
}
