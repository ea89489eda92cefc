package io.hintio.hadoop.it;

import io.hintio.core.Hints;
import io.hintio.core.Stats;
import io.hintio.hadoop.HintFileSystem;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** Writes one table through hintio and through the stock file system, queries each through both, and prints facts. */
public final class SparkJob {
    private static final Map<String, Map<String, String>> FILE_SYSTEMS = Map.of(
            "hintio", Map.of(),
            "stock", Map.of("fs.file.impl", LocalFileSystem.class.getName(), "fs.file.impl.disable.cache", "true"));

    private SparkJob() {}

    public static void main(String[] arguments) {
        String directory = arguments[0];
        SparkSession spark = SparkSession.builder().getOrCreate();
        JavaSparkContext context = new JavaSparkContext(spark.sparkContext());
        context.setLogLevel("WARN");
        Dataset<Row> table = spark.range(0, 200_000, 1, 2)
                .selectExpr("id", "md5(string(id)) as text", "id / 7 as share", "concat('12:', id % 2) as slot");

        System.out.println("expected\t" + query(table));
        FILE_SYSTEMS.forEach((writer, options) -> {
            String path = directory + "/" + writer + "/run:1";
            table.write().options(options).partitionBy("slot").parquet(path);
            for (Map<String, String> reader : FILE_SYSTEMS.values()) {
                System.out.println("rows\t"
                        + query(spark.read()
                                .schema(table.schema())
                                .options(reader)
                                .parquet(path)));
            }
        });

        System.out.println("driver\t" + ProcessHandle.current().pid());
        SerializableConfiguration conf = new SerializableConfiguration(context.hadoopConfiguration());
        context.parallelize(List.of(1, 2), 2)
                .map(task -> describeExecutor(conf.value(), directory))
                .collect()
                .forEach(System.out::println);
        spark.stop();
    }

    /** The count of the rows that pass a filter, and a digest of all their values. */
    private static String query(Dataset<Row> table) {
        return table.where("id % 3 > 0")
                .selectExpr("count(*)", "bit_xor(xxhash64(id, text, share, slot))")
                .first()
                .mkString("\t");
    }

    private static String describeExecutor(Configuration conf, String directory) throws IOException {
        HintFileSystem fs = (HintFileSystem) FileSystem.getLocal(conf);
        Hints hints = fs.hints(new Path(directory, "any.parquet"));
        Stats stats = fs.stats();
        return Stream.of(
                        "executor",
                        ProcessHandle.current().pid(),
                        hints.get("ind_wr_buffer_size").orElseThrow().where(),
                        stats.writes().movedBytes(),
                        stats.writes().calls(),
                        stats.reads().movedBytes(),
                        hints.driver())
                .map(String::valueOf)
                .collect(Collectors.joining("\t"));
    }
}
