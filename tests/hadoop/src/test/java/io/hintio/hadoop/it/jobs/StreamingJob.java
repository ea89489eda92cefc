package io.hintio.hadoop.it.jobs;

import java.util.List;
import org.apache.hadoop.fs.FileContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;

/**
 * Starts two streaming queries from their checkpoints, lets them take the new files of the directory {@code in}, stops
 * them and prints their output. The query {@code all} copies every row. The query {@code distinct} has state: it copies
 * a row only if it has never seen it.
 */
public final class StreamingJob {
    public static final List<String> QUERIES = List.of("all", "distinct");

    private StreamingJob() {}

    public static void main(String[] arguments) throws Exception {
        String directory = "file://" + arguments[0];
        SparkSession spark = SparkSession.active().newSession();
        // The logs of sources and sinks are compacted at every other batch, and not at every tenth.
        spark.conf().set("spark.sql.streaming.fileSource.log.compactInterval", "2");
        spark.conf().set("spark.sql.streaming.fileSink.log.compactInterval", "2");
        Dataset<Row> input = spark.readStream().text(directory + "/in");

        for (String name : QUERIES) {
            StreamingQuery query = (name.equals("all") ? input : input.dropDuplicates())
                    .writeStream()
                    .format("text")
                    .option("checkpointLocation", directory + "/checkpoints/" + name)
                    .start(directory + "/out/" + name);
            query.processAllAvailable();
            query.stop();
            spark.read().textFile(directory + "/out/" + name).collectAsList().forEach(row -> Facts.print(name, row));
        }
        FileContext checkpoints =
                FileContext.getLocalFSFileContext(spark.sparkContext().hadoopConfiguration());
        Facts.print("checkpoints", checkpoints.getDefaultFileSystem().getClass().getSimpleName());
    }
}
