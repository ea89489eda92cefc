package io.hintio.hadoop.it.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Writes a partitioned table, overwrites all of it and then some partitions, and queries it after each step. The
 * arguments are the numbers of rows and partitions, and one directory as three clients see it: the driver's and each
 * executor's.
 */
public final class PartitionedTableJob {
    private static final int TASKS = 4;

    private PartitionedTableJob() {}

    public static void main(String[] arguments) throws IOException {
        long rows = Long.parseLong(arguments[0]);
        int partitions = Integer.parseInt(arguments[1]);
        String table = mountOnEachHost(arguments[2], List.of(arguments[3], arguments[4])) + "/table";
        Dataset<Row> first = rows(rows, partitions, "first");
        Dataset<Row> second = rows(rows / 2, partitions - 1, "second");
        Dataset<Row> third = rows(rows / 4, partitions / 2, "third");

        first.write().partitionBy("part").parquet(table);
        query(table);
        second.write().mode("overwrite").partitionBy("part").parquet(table);
        query(table);
        third.write()
                .mode("overwrite")
                .option("partitionOverwriteMode", "dynamic")
                .partitionBy("part")
                .parquet(table);
        query(table);
    }

    /** Gives a path that leads each JVM to a client of its own, as a mount point does on separate hosts. */
    private static String mountOnEachHost(String ofDriver, List<String> ofExecutors) throws IOException {
        String name = Path.of(ofDriver).getFileName().toString();
        link(name, ofDriver);
        Barrier.onEachExecutor(() -> link(
                        name, ofExecutors.get(Integer.parseInt(SparkEnv.get().executorId()) % 2)))
                .forEach(client -> Facts.print("client", client));
        return "/proc/self/cwd/" + name;
    }

    private static synchronized String link(String name, String target) throws IOException {
        if (!Files.isSymbolicLink(Path.of(name))) {
            Files.createSymbolicLink(Path.of(name), Path.of(target));
        }
        return Path.of("/proc/self/cwd", name).toRealPath().toString();
    }

    private static Dataset<Row> rows(long count, int partitions, String step) {
        return SparkSession.active()
                .range(0, count, 1, TASKS)
                .selectExpr(
                        "id", "md5(string(id)) as text", "'" + step + "' as step", "id % " + partitions + " as part");
    }

    /** Prints, for each partition and the step that wrote it, the number of rows and a digest of their values. */
    private static void query(String table) {
        SparkSession.active().read().parquet(table).createOrReplaceTempView("stored");
        SparkSession.active()
                .sql("select part, step, count(*), bit_xor(xxhash64(id, text)) from stored group by part, step")
                .collectAsList()
                .stream()
                .map(row -> row.mkString("\t"))
                .sorted()
                .forEach(row -> Facts.print("rows", row));
    }
}
