package io.hintio.hadoop.it.jobs;

import io.hintio.core.Hints;
import io.hintio.core.Stats;
import io.hintio.hadoop.HintFileSystem;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** Writes one table through hintio and through the stock file system, queries each through both, and prints facts. */
public final class ParquetJob {
    private static final Map<String, Map<String, String>> FILE_SYSTEMS = Map.of(
            "hinted", Map.of("parquet.hadoop.vectored.io.enabled", "true"),
            "stock",
                    Map.of(
                            "fs.file.impl", LocalFileSystem.class.getName(),
                            "fs.file.impl.disable.cache", "true",
                            "parquet.hadoop.vectored.io.enabled", "false"));

    private ParquetJob() {}

    public static void main(String[] arguments) {
        String directory = arguments[0];
        SparkSession spark = SparkSession.active();
        SerializableConfiguration conf =
                new SerializableConfiguration(spark.sparkContext().hadoopConfiguration());
        Dataset<Row> table = spark.range(0, 200_000, 1, 4)
                .selectExpr("id", "md5(string(id)) as text", "id / 7 as share", "concat('12:', id % 2) as slot");

        Barrier.onEachExecutor(() -> describe("before", conf.value(), directory))
                .forEach(System.out::println);
        Facts.print("expected", query(table));
        FILE_SYSTEMS.forEach((writer, options) -> {
            String path = directory + "/" + writer + "/run:1";
            table.write().options(options).partitionBy("slot").parquet(path);
            for (Map<String, String> reader : FILE_SYSTEMS.values()) {
                Facts.print(
                        "rows",
                        query(spark.read()
                                .schema(table.schema())
                                .options(reader)
                                .parquet(path)));
            }
        });
        Barrier.onEachExecutor(() -> describe("after", conf.value(), directory)).forEach(System.out::println);
        Facts.print("driver", ProcessHandle.current().pid());
    }

    /** The count of the rows that pass a filter, and a digest of all their values. */
    private static String query(Dataset<Row> table) {
        return table.where("id % 3 > 0")
                .selectExpr("count(*)", "bit_xor(xxhash64(id, text, share, slot))")
                .first()
                .mkString("\t");
    }

    private static String describe(String label, Configuration conf, String directory) throws IOException {
        HintFileSystem fs = (HintFileSystem) FileSystem.getLocal(conf);
        Hints hints = fs.hints(new Path(directory, "hinted/any.parquet"));
        Stats stats = fs.stats();
        return Facts.line(
                label,
                ProcessHandle.current().pid(),
                hints.get("ind_wr_buffer_size").orElseThrow().where(),
                stats.writes().movedBytes(),
                stats.writes().calls(),
                stats.reads().movedBytes(),
                hints.driver());
    }
}
