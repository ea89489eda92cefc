package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.PartitionedTableJob;
import io.hintio.testing.CephFs;
import io.hintio.testing.SharedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A table on real CephFS, where the driver and each of two executors have a client of their own. */
class PartitionedTableIT {
    private static final int ROWS = 24_000;
    private static final int PARTITIONS = 4;

    @Test
    void writingOverwritingAndQueryingGiveTheRowsOfStock() throws IOException {
        SharedDirectory ofStock = CephFs.directory();
        SharedDirectory ofHintio = CephFs.directory();

        Printed stock = run(SparkApp.shared(Host.SPARK_4_3, Setup.STOCK, SparkApp.CLUSTER), ofStock);
        Printed hintio = run(SparkApp.shared(Host.SPARK_4_3, Setup.BUNDLE, SparkApp.CLUSTER), ofHintio);

        assertThat(hintio.all("rows"))
                .isEqualTo(stock.all("rows"))
                .extracting(row -> String.join(" ", row.subList(0, 3)))
                .containsExactly(
                        "0 first 6000",
                        "1 first 6000",
                        "2 first 6000",
                        "3 first 6000",
                        "0 second 4000",
                        "1 second 4000",
                        "2 second 4000",
                        "0 third 3000",
                        "1 third 3000",
                        "2 second 4000");
        List<String> stocksNames = names(ofStock.truth());
        assertThat(stocksNames).anyMatch(name -> name.endsWith(".crc"));
        assertThat(names(ofHintio.truth())).isEqualTo(stocksNames);
    }

    private static Printed run(SparkApp spark, SharedDirectory directory) {
        Printed printed =
                spark.run(PartitionedTableJob.class, ROWS, PARTITIONS, directory.truth(), directory.a(), directory.b());
        assertThat(printed.all("client"))
                .extracting(client -> Path.of(client.get(0)))
                .containsExactlyInAnyOrder(directory.a(), directory.b());
        return printed;
    }

    /** Of all that is left, without the jobs' random identifiers. */
    private static List<String> names(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.map(path -> directory.relativize(path).toString().replaceAll("[-0-9a-f]{37}(?=\\.c)", ""))
                    .sorted()
                    .toList();
        }
    }
}
