package io.hintio.hadoop.it.jobs;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/**
 * An ETL of small files: it ingests, appends, queries, overwrites half the partitions, compacts and queries. The
 * arguments are a directory, the number of partitions, and settings as {@code KEY=VALUE}. Those that do not begin with
 * {@code spark.} are Hadoop's.
 */
public final class EtlJob {
    private final SparkSession spark = SparkSession.active().newSession();

    private EtlJob() {}

    public static void main(String[] arguments) throws IOException {
        EtlJob job = new EtlJob();
        job.configure(Arrays.copyOfRange(arguments, 2, arguments.length));
        long start = System.nanoTime();
        Facts.print("rows", job.run(arguments[0], Integer.parseInt(arguments[1])));
        Facts.print("time", "ETL", System.nanoTime() - start);
    }

    private void configure(String[] settings) throws IOException {
        Configuration hadoop = spark.sparkContext().hadoopConfiguration();
        spark.conf().set("spark.sql.shuffle.partitions", 4);
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (parts[0].startsWith("spark.")) {
                spark.conf().set(parts[0], parts[1]);
            } else {
                hadoop.set(parts[0], parts[1]);
            }
        }
        if (settings.length > 0) {
            FileSystem.closeAll();
        }
    }

    private long run(String directory, int partitions) {
        String table = directory + "/table";
        String compacted = directory + "/compacted";
        rows(0, partitions, 4).write().partitionBy("p").parquet(table);
        rows(1, partitions, 4).write().mode("append").partitionBy("p").parquet(table);
        digest(table);
        rows(2, partitions / 2, 8)
                .write()
                .mode("overwrite")
                .option("partitionOverwriteMode", "dynamic")
                .partitionBy("p")
                .parquet(table);
        spark.read()
                .parquet(table)
                .repartition(4, functions.col("p"))
                .write()
                .partitionBy("p")
                .parquet(compacted);
        return digest(compacted);
    }

    private Dataset<Row> rows(int batch, int partitions, int tasks) {
        return spark.range(batch * 100_000L, batch * 100_000L + partitions * 1000L, 1, tasks)
                .selectExpr("id", "md5(string(id)) text", "id % " + partitions + " p");
    }

    private long digest(String table) {
        return spark.read()
                .parquet(table)
                .selectExpr("count(*) ^ bit_xor(xxhash64(id, text, p))")
                .first()
                .getLong(0);
    }
}
