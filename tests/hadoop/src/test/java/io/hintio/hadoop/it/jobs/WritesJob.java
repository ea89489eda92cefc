package io.hintio.hadoop.it.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Writes tables in each way that Spark SQL has, and prints their rows and names after every write. The arguments are a
 * directory, and then pairs of a session's setting and its value.
 */
public final class WritesJob {
    private final SparkSession spark = SparkSession.active().newSession();
    private final Path directory;

    private WritesJob(Path directory) {
        this.directory = directory;
    }

    public static void main(String[] arguments) throws IOException {
        WritesJob job = new WritesJob(Path.of(arguments[0]));
        for (int i = 1; i < arguments.length; i += 2) {
            job.spark.conf().set(arguments[i], arguments[i + 1]);
        }
        job.toPaths();
        job.toTheCatalog();
        job.failing();
    }

    private void toPaths() throws IOException {
        String table = directory + "/plain";
        rows(0, 3).write().partitionBy("a", "b").parquet(table);
        rows(100, 4).write().mode("append").partitionBy("a", "b").parquet(table);
        print("append", "parquet.`" + table + "`");
        rows(200, 2)
                .write()
                .mode("overwrite")
                .option("partitionOverwriteMode", "dynamic")
                .partitionBy("a", "b")
                .parquet(table);
        print("dynamic", "parquet.`" + table + "`");
        rows(300, 1).write().mode("overwrite").option("maxRecordsPerFile", 5).orc(table);
        print("overwrite", "orc.`" + table + "`");
        rows(400, 0).limit(0).write().mode("overwrite").parquet(table);
        print("empty", "parquet.`" + table + "`");
        rows(500, 1)
                .write()
                .mode("overwrite")
                .option("parquet.summary.metadata.level", "ALL")
                .parquet(table);
        print("summaries", "parquet.`" + table + "`");
        rows(600, 2)
                .write()
                .mode("overwrite")
                .partitionBy("a")
                .option("compression", "gzip")
                .json(table);
        print("json", "json.`" + table + "`");
    }

    private void toTheCatalog() throws IOException {
        spark.sql("create table t (id long, a int, b string) using parquet partitioned by (a, b)"
                + " clustered by (id) into 2 buckets location '" + directory + "/t'");
        spark.sql("alter table t add partition (a = 0, b = 'x') location '" + directory + "/away'");
        rows(0, 3).write().insertInto("t");
        print("bucketed", "t");
        spark.sql("insert overwrite t partition (a = 0, b) select id, 'x' from range(10, 14, 1, 2)");
        print("one partition", "t");
        spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
        rows(20, 2).write().mode("overwrite").insertInto("t");
        print("dynamic elsewhere", "t");
        spark.conf().set("spark.sql.sources.partitionOverwriteMode", "static");
        Facts.print("rows", "partitions", spark.sql("show partitions t").count());
        spark.sql("drop table t");
    }

    private void failing() {
        Path table = directory.resolve("failing");
        rows(0, 2).write().partitionBy("a").parquet(table.toString());
        try {
            rows(100, 2)
                    .where("assert_true(id < 111) is null")
                    .write()
                    .mode("overwrite")
                    .partitionBy("a")
                    .parquet(table.toString());
        } catch (Exception expected) {
            Facts.print("failed", expected.getClass().getName());
        }
        Facts.print(
                "kept",
                spark.read().schema("id long, a int").parquet(table.toString()).count());
    }

    private Dataset<Row> rows(long first, int partitions) {
        return spark.range(first, first + 12, 1, 2)
                .selectExpr("id", "int(id % " + Math.max(1, partitions) + ") a", "if(id % 4 = 3, 'y: 1%/z', 'x') b");
    }

    private void print(String step, String table) throws IOException {
        String rows = spark.sql("select id, a, b from " + table).collectAsList().stream()
                .map(Row::toString)
                .sorted()
                .collect(Collectors.joining());
        Facts.print("rows", step, rows);
        Facts.print("names", step, names(directory));
    }

    /** Without the jobs' random identifiers. */
    private static String names(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            return all.map(path -> top.relativize(path).toString().replaceAll("\\d+-[-0-9a-f]{36}", ""))
                    .sorted()
                    .collect(Collectors.joining(" "));
        }
    }
}
