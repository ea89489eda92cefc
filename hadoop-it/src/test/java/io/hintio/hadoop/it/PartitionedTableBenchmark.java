package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.testing.CephFs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Times the job of {@link PartitionedTableIT}. Two Sparks take turns, after a round that warms them up. */
class PartitionedTableBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final int ROWS = Integer.getInteger("rows", 2_000_000);
    private static final int PARTITIONS = Integer.getInteger("partitions", 30);
    private static final String TOTAL = "all steps";

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void printsTheTimeBesideStocks() {
        List<Map<String, Long>> stocks = new ArrayList<>();
        List<Map<String, Long>> hintios = new ArrayList<>();
        try (SparkApp stock = new SparkApp(Host.SPARK_4_3, Setup.STOCK, SparkApp.CLUSTER);
                SparkApp hintio = new SparkApp(Host.SPARK_4_3, Setup.BUNDLE, SparkApp.CLUSTER)) {
            for (int round = 0; round <= ROUNDS; round++) {
                Printed before = round % 2 == 0 ? run(stock) : null;
                Printed ofHintio = run(hintio);
                Printed ofStock = before == null ? run(stock) : before;
                assertThat(ofHintio.all("rows")).isNotEmpty().isEqualTo(ofStock.all("rows"));
                if (round > 0) {
                    stocks.add(millis(ofStock));
                    hintios.add(millis(ofHintio));
                }
            }
        }

        System.out.printf("%n%d rows in %d partitions on CephFS, %d rounds%n%n", ROWS, PARTITIONS, ROUNDS);
        System.out.println("| Median ms | hintio | stock | ratio |\n|---|--:|--:|--:|");
        for (String step : stocks.get(0).keySet()) {
            System.out.printf(
                    "| %s | %.0f | %.0f | %.2f |%n",
                    step,
                    median(hintios.stream().mapToDouble(round -> round.get(step))),
                    median(stocks.stream().mapToDouble(round -> round.get(step))),
                    median(IntStream.range(0, ROUNDS)
                            .mapToDouble(round -> (double) stocks.get(round).get(step) / hintios.get(round).get(step))));
        }
    }

    private static Printed run(SparkApp spark) {
        return PartitionedTableIT.run(spark, CephFs.directory(), ROWS, PARTITIONS);
    }

    private static Map<String, Long> millis(Printed printed) {
        Map<String, Long> steps = new LinkedHashMap<>();
        printed.all("time").forEach(time -> steps.merge(time.get(0), Long.parseLong(time.get(1)), Long::sum));
        steps.put(TOTAL, steps.values().stream().mapToLong(Long::longValue).sum());
        return steps;
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
