package io.hintio.hadoop.it.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;

/**
 * A Spark application that runs one job after another, since Spark is slow to start. Each line of its input is a main
 * class and its arguments, between tabs.
 */
public final class Driver {
    public static final String FAILED = "the job failed";

    private Driver() {}

    /** What is printed after the job of this number, from 1. */
    public static String endOf(int job) {
        return "end of job " + job + "\n";
    }

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        int job = 0;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split("\t");
            try {
                Class.forName(words[0]).getMethod("main", String[].class).invoke(null, (Object)
                        Arrays.copyOfRange(words, 1, words.length));
            } catch (ReflectiveOperationException | LinkageError failure) {
                System.out.println(FAILED);
                failure.printStackTrace(System.out);
            }
            System.out.print(endOf(++job));
            System.out.flush();
        }
        spark.stop();
    }
}
