package io.hintio.hadoop.it.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;

/** Prints the commit protocol, and the class that serves {@code file://} on the driver and in a task. */
public final class FileSystemJob {
    private FileSystemJob() {}

    public static void main(String[] arguments) throws IOException {
        Facts.print("protocol", SparkSession.active().conf().get("spark.sql.sources.commitProtocolClass"));
        Facts.print("driver", served());
        Facts.print("task", Barrier.run(1, FileSystemJob::served).get(0));
    }

    private static String served() throws IOException {
        return FileSystem.getLocal(new Configuration()).getClass().getName();
    }
}
