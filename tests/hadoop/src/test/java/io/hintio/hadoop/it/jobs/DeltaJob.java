package io.hintio.hadoop.it.jobs;

import io.hintio.hadoop.HintFileSystem;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/**
 * Two writers append one row at a time to a Delta table, each through its own client. Their tasks wait for each other,
 * so both always aim at the same version. The arguments are the rounds, the writers' paths of the table, and a reader's.
 * It needs Spark's local mode.
 */
public final class DeltaJob {
    private static final CyclicBarrier BOTH = new CyclicBarrier(2);

    private DeltaJob() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.active();
        spark.range(0).write().format("delta").save(arguments[1]);
        for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
            CompletableFuture.allOf(append(spark, 2 * round, arguments[1]), append(spark, 2 * round + 1, arguments[2]))
                    .get();
        }
        spark.read().format("delta").load(arguments[3]).collectAsList().forEach(row -> Facts.print("row", row.get(0)));

        HintFileSystem fs =
                (HintFileSystem) FileSystem.getLocal(spark.sparkContext().hadoopConfiguration());
        fs.stats()
                .mounts()
                .forEach(mount ->
                        Facts.print("renames", mount.point(), mount.nameCalls().get("rename")));
    }

    private static CompletableFuture<Void> append(SparkSession spark, long row, String table) {
        MapFunction<Long, Long> meet = id -> {
            BOTH.await(5, TimeUnit.MINUTES);
            return id;
        };
        Runnable append = () -> spark.range(row, row + 1, 1, 1)
                .map(meet, Encoders.LONG())
                .toDF("id")
                .write()
                .format("delta")
                .mode("append")
                .save(table);
        return CompletableFuture.runAsync(append, work -> new Thread(work).start());
    }
}
