package io.hintio.hadoop.it.jobs;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/**
 * Overwrites a table twice. The first time, a task stalls until the job has committed, so that only a speculative attempt
 * can finish it. The second time, a task's executor dies. Both have written files by then. The argument is a directory.
 */
public final class UnrulyTasksJob {
    private static final int TASKS = 4;
    private static final int ROWS_OF_A_TASK = 100;
    private static final int UNRULY_ROW = 90;

    private UnrulyTasksJob() {}

    public static void main(String[] arguments) throws IOException {
        String directory = arguments[0];
        SparkSession spark = SparkSession.active();
        // Without this, a task sorts all its rows before it writes any.
        spark.conf().set("spark.sql.maxConcurrentOutputFileWriters", 10);
        spark.conf().set("spark.sql.files.maxRecordsPerFile", 10);
        spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
        UDF2<Long, String, Integer> attempt = (row, how) -> attempt(row, how, Path.of(directory));
        spark.udf().register("attempt", attempt, DataTypes.IntegerType);
        Process second = startExecutorOnAnotherHost(spark.sparkContext(), Path.of(directory, "executor.log"));
        try {
            for (String how : List.of("stall", "die")) {
                spark.range(0, TASKS * ROWS_OF_A_TASK, 1, TASKS)
                        .selectExpr("id", "attempt(id, '" + how + "') attempt", "id % 3 p")
                        .write()
                        .mode("overwrite")
                        .partitionBy("p")
                        .parquet(directory + "/table");
                Files.createFile(Path.of(directory, how + "-committed"));
                String facts = spark.read()
                        .parquet(directory + "/table")
                        .selectExpr(
                                "count(*)",
                                "count(distinct id)",
                                "count(distinct if(id < " + ROWS_OF_A_TASK + ", attempt, null))",
                                "min(if(id < " + ROWS_OF_A_TASK + ", attempt, null)) > 0")
                        .first()
                        .mkString("\t");
                Facts.print(how, facts);
            }
        } finally {
            second.destroyForcibly();
        }
    }

    private static int attempt(long row, String how, Path directory) {
        int number = TaskContext.get().attemptNumber();
        if (row == UNRULY_ROW && number == 0) {
            if (how.equals("die")) {
                Runtime.getRuntime().halt(1);
            }
            while (!Files.exists(directory.resolve("stall-committed"))) {
                try {
                    TimeUnit.MILLISECONDS.sleep(20);
                } catch (InterruptedException killed) {
                    Facts.print("ignored", killed);
                }
            }
        }
        return number;
    }

    /** Spark never runs a speculative attempt on the host of the first, and another loopback address passes for one. */
    private static Process startExecutorOnAnotherHost(SparkContext spark, Path log) throws IOException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                "org.apache.spark.executor.CoarseGrainedExecutorBackend",
                "--driver-url",
                "spark://CoarseGrainedScheduler@127.0.0.1:" + spark.conf().get("spark.driver.port"),
                "--executor-id",
                "100",
                "--hostname",
                "127.0.0.2",
                "--cores",
                "2",
                "--app-id",
                spark.applicationId()));
        return new ProcessBuilder(command)
                .directory(Files.createDirectory(log.resolveSibling("executor")).toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }
}
