package io.hintio.hadoop.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.jobs.Driver;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A running Spark, set up as docs/spark.md says, with every socket on loopback. Its directory, with the logs, is under
 * {@code target/spark}.
 */
final class SparkApp implements AutoCloseable {
    static final String LOCAL = "local[2]";

    /** Two executors in JVMs of their own, with two task slots each. */
    static final String CLUSTER = "local-cluster[2,2,1024]";

    static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";
    private static final Map<List<Object>, SparkApp> SHARED = new HashMap<>();

    /** Who serves {@code file://}. In each, the job ships {@link Jars#LIBRARY} with {@code --jars}. */
    enum Setup {
        /** The bundle is on the class path, and {@code fs.file.impl} is the only setting that names it. */
        BUNDLE,
        /** The bundle is on the class path, and {@code spark.plugins} is the only setting that names it. */
        PLUGIN,
        /** Nothing of hintio is on Spark's own class path. */
        STOCK
    }

    private final Path home;
    private final Child.Running driver;
    private int jobs;

    /** The application that all tests share for these three. It ends with this JVM. */
    static synchronized SparkApp shared(Host host, Setup setup, String master) {
        return SHARED.computeIfAbsent(List.of(host, setup, master), key -> {
            SparkApp app = new SparkApp(
                    host,
                    setup,
                    master,
                    "spark.driver.extraJavaOptions=" + QUICK_JVM,
                    "spark.executor.extraJavaOptions=" + QUICK_JVM);
            Runtime.getRuntime().addShutdownHook(new Thread(app::close));
            return app;
        });
    }

    SparkApp(Host host, Setup setup, String master, String... moreSettings) {
        this(host, setup, master, Map.of(), moreSettings);
    }

    SparkApp(Host host, Setup setup, String master, Map<String, String> variables, String... moreSettings) {
        try {
            home = Files.createTempDirectory(Files.createDirectories(Jars.BUILD.resolve("spark")), host + "-" + setup);
            install(host);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> settings = settings(host, setup);
        settings.addAll(List.of(moreSettings));
        driver = submit(host, master, settings).env(variables).start();
    }

    /** The site's hint file, which is empty but for a line about the files under a directory named {@code hinted}. */
    Path hints() {
        return home.resolve("site.hints");
    }

    /** What the driver and the executors have logged. */
    String log() throws IOException {
        return Files.readString(home.resolve("spark.log"));
    }

    /** Runs a job of the package {@code jobs} to its successful end. */
    Printed run(Class<?> job, Object... arguments) {
        int start = driver.out().length();
        String line = Stream.concat(Stream.of(job.getName()), Stream.of(arguments))
                .map(Object::toString)
                .collect(Collectors.joining("\t", "", "\n"));
        try {
            driver.stdin().write(line.getBytes(UTF_8));
            driver.stdin().flush();
        } catch (IOException e) {
            throw new UncheckedIOException("Spark has ended: " + driver.err(), e);
        }
        String printed = driver.awaitOutput(Driver.endOf(++jobs)).out().substring(start);
        assertThat(printed).as("see the logs in %s", home).doesNotContain(Driver.FAILED);
        return new Printed(printed);
    }

    @Override
    public void close() {
        try (driver) {
            driver.await();
        }
    }

    private void install(Host host) throws IOException {
        Path jars = Files.createDirectory(home.resolve("jars"));
        for (Path jar : host.jars()) {
            Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
        }
        Files.createFile(home.resolve("spark.log"));
        Files.writeString(hints(), "*/hinted/*.parquet ind_wr_buffer_size 16k\n");
        Files.writeString(Files.createDirectory(home.resolve("conf")).resolve("log4j2.properties"), """
                rootLogger.level = warn
                rootLogger.appenderRef.file.ref = file
                appender.file.type = File
                appender.file.name = file
                appender.file.fileName = %s
                appender.file.layout.type = PatternLayout
                appender.file.layout.pattern = %%d %%p %%c: %%m%%n
                logger.parquet.name = org.apache.parquet.hadoop.ParquetFileReader
                logger.parquet.level = debug
                """.formatted(
                        home.resolve("spark.log")));
    }

    private List<String> settings(Host host, Setup setup) {
        List<String> settings = new ArrayList<>(List.of(
                "spark.ui.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.cores.max=4",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime=5m",
                "spark.sql.shuffle.partitions=2",
                "spark.executorEnv.ROMIO_HINTS=" + hints()));
        if (setup != Setup.STOCK) {
            settings.add("spark.driver.extraClassPath=" + Jars.BUNDLE);
            settings.add("spark.executor.extraClassPath=" + Jars.BUNDLE);
            settings.add(
                    setup == Setup.PLUGIN
                            ? "spark.plugins=io.hintio.spark.HintPlugin"
                            : "spark.hadoop.fs.file.impl=" + Hadoop.FILE_SYSTEM);
        }
        if (host.name().startsWith("DELTA")) {
            settings.add("spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension");
            settings.add("spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog");
            settings.add("spark.databricks.delta.snapshotPartitions=1");
        }
        return settings;
    }

    /** Does what bin/spark-submit does: asks Spark's launcher for the driver's command line. */
    private Child submit(Host host, String master, List<String> settings) {
        Map<String, String> environment = Map.of(
                "SPARK_HOME", home.toString(),
                "SPARK_SCALA_VERSION", host.scalaVersion(),
                "SPARK_LOCAL_IP", "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME", "127.0.0.1",
                "SPARK_LOCAL_DIRS", home.toString(),
                "JAVA_HOME", System.getProperty("java.home"),
                "ROMIO_HINTS", hints().toString());
        List<Object> arguments = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit", "--master", master));
        settings.forEach(setting -> arguments.addAll(List.of("--conf", setting)));
        arguments.addAll(List.of("--jars", Jars.join(",", Jars.LIBRARY), "--class", Driver.class.getName(), Jars.JOBS));
        String command = ChildJvm.of("org.apache.spark.launcher.Main")
                .classPath(home.resolve("jars") + "/*")
                .args(arguments.toArray())
                .env(environment)
                .run()
                .succeeded()
                .out();
        return Child.of(command.substring(command.indexOf("\0\n") + 2).split("\0"))
                .env(environment)
                .directory(home)
                .deadline(Duration.ofMinutes(10));
    }
}
