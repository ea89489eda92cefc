package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Submits {@link SparkJob} to real Spark, set up as docs/hadoop.md says, with every socket on loopback. */
class SparkIT {
    @TempDir
    Path home;

    @TempDir
    Path data;

    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"local[2]|1", "local-cluster[2,1,1024]|2"})
    void writesAndQueriesParquetThroughHintio(String master, int jvms) throws IOException {
        Path hints = Files.writeString(home.resolve("site.hints"), "*.parquet ind_wr_buffer_size 16k\n");

        List<String> printed = submit(master, hints).succeeded().out().lines().toList();

        assertThat(fields(printed, "rows")).hasSize(4).allSatisfy(read -> {
            assertThat(read).isEqualTo(fields(printed, "expected").get(0));
        });
        List<List<String>> executors =
                fields(printed, "executor").stream().distinct().toList();
        String driverPid = fields(printed, "driver").get(0).get(0);
        assertThat(executors).hasSize(jvms).allSatisfy(executor -> {
            assertThat(executor.get(0).equals(driverPid))
                    .as("runs in the driver's JVM")
                    .isEqualTo(jvms == 1);
            assertThat(executor.get(1)).isEqualTo(hints + ":1");
        });
        long stored =
                files("hintio", ".parquet").stream().mapToLong(File::length).sum();
        assertThat(total(executors, 2)).as("bytes written").isEqualTo(stored);
        assertThat(total(executors, 3))
                .as("write calls under the site's 16 KiB")
                .isGreaterThanOrEqualTo(stored / 16384);
        assertThat(total(executors, 4)).as("bytes read").isGreaterThan(stored);
        assertThat(files("hintio", ".crc")).isEmpty();
        assertThat(files("stock", ".crc")).isNotEmpty();
        Jars.requireRing(Jars.shell(home, List.of(), "-cat", hints)
                .env("HINTIO_DRIVERS", "uring")
                .run());
        assertThat(executors).extracting(executor -> executor.get(5)).containsOnly("uring");
    }

    /** Does what bin/spark-submit does: asks Spark's launcher for the driver's command line, and runs that. */
    private Child.Result submit(String master, Path hints) throws IOException {
        Path jars = Files.createDirectory(home.resolve("jars"));
        for (Path jar : Jars.ofSpark()) {
            Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
        }
        Map<String, String> environment = Map.of(
                "SPARK_HOME", home.toString(),
                "SPARK_SCALA_VERSION", "2.13",
                "SPARK_LOCAL_IP", "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME", "127.0.0.1",
                "SPARK_LOCAL_DIRS", home.toString(),
                "JAVA_HOME", System.getProperty("java.home"),
                "ROMIO_HINTS", hints.toString());
        String quickJvm = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";
        List<String> arguments = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit", "--master", master));
        Stream.of(
                        "spark.driver.extraClassPath=" + Jars.BUNDLE,
                        "spark.executor.extraClassPath=" + Jars.BUNDLE,
                        "spark.hadoop.fs.file.impl=io.hintio.hadoop.HintFileSystem",
                        "spark.executorEnv.ROMIO_HINTS=" + hints,
                        "spark.ui.enabled=false",
                        "spark.driver.host=127.0.0.1",
                        "spark.cores.max=2",
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.scheduler.maxRegisteredResourcesWaitingTime=4m",
                        "spark.sql.shuffle.partitions=2",
                        "spark.driver.extraJavaOptions=" + quickJvm,
                        "spark.executor.extraJavaOptions=" + quickJvm)
                .forEach(setting -> arguments.addAll(List.of("--conf", setting)));
        arguments.addAll(List.of("--class", SparkJob.class.getName(), applicationJar(), data.toString()));
        String command = ChildJvm.of("org.apache.spark.launcher.Main")
                .classPath(jars + "/*")
                .args(arguments.toArray())
                .env(environment)
                .run()
                .succeeded()
                .out();
        return Child.of(command.substring(command.indexOf("\0\n") + 2).split("\0"))
                .env(environment)
                .directory(home)
                .deadline(Duration.ofMinutes(8))
                .run();
    }

    private String applicationJar() {
        String jar = home.resolve("job.jar").toString();
        String classes = SparkJob.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        String job = SparkJob.class.getName().replace('.', '/') + ".class";
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", jar, "-C", classes, job))
                .isZero();
        return jar;
    }

    private static List<List<String>> fields(List<String> lines, String label) {
        return lines.stream()
                .filter(line -> line.startsWith(label + "\t"))
                .map(line -> Stream.of(line.split("\t")).skip(1).toList())
                .toList();
    }

    private static long total(List<List<String>> executors, int field) {
        return executors.stream()
                .mapToLong(executor -> Long.parseLong(executor.get(field)))
                .sum();
    }

    private List<File> files(String table, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(data.resolve(table))) {
            return all.filter(path -> path.toString().endsWith(suffix))
                    .map(Path::toFile)
                    .toList();
        }
    }
}
