package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.testing.CephFs;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Times the job of {@link PartitionedTableIT}. Two Sparks take turns, after a round that warms them up. */
class PartitionedTableBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final int ROWS = Integer.getInteger("rows", 2_000_000);
    private static final int PARTITIONS = Integer.getInteger("partitions", 30);

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void printsTheTimeBesideStocks() {
        Timings timings = new Timings();
        try (SparkApp stock = new SparkApp(Host.SPARK_4_3, Setup.STOCK, SparkApp.CLUSTER);
                SparkApp hintio = new SparkApp(Host.SPARK_4_3, Setup.BUNDLE, SparkApp.CLUSTER)) {
            for (int round = 0; round <= ROUNDS; round++) {
                Printed before = round % 2 == 0 ? run(stock) : null;
                Printed ofHintio = run(hintio);
                Printed ofStock = before == null ? run(stock) : before;
                assertThat(ofHintio.all("rows")).isNotEmpty().isEqualTo(ofStock.all("rows"));
                if (round > 0) {
                    timings.add(Timings.HINTIO, ofHintio);
                    timings.add("stock", ofStock);
                }
            }
        }
        timings.print(ROWS + " rows in " + PARTITIONS + " partitions on CephFS");
    }

    private static Printed run(SparkApp spark) {
        return PartitionedTableIT.run(spark, CephFs.directory(), ROWS, PARTITIONS);
    }
}
