package io.hintio.hadoop.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hintio.testing.Child;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A release of Hadoop or Spark. A Maven run of its own finds its jars, from a POM with no parent, so that no version
 * which this build manages gets among them.
 */
enum Host {
    HADOOP_3_2_4(hadoop("3.2.4")),
    HADOOP_3_3_4(hadoop("3.3.4")),
    HADOOP_3_3_5(hadoop("3.3.5")),
    HADOOP_3_3_6(hadoop("3.3.6")),
    HADOOP_3_4_0(hadoop("3.4.0")),
    HADOOP_3_4_1(hadoop("3.4.1")),
    HADOOP_3_4_3(hadoop("3.4.3")),
    HADOOP_3_5_0(hadoop("3.5.0")),
    SPARK_3_5("org.apache.spark:spark-sql_2.12:3.5.10"),
    SPARK_4_0("org.apache.spark:spark-sql_2.13:4.0.5"),
    SPARK_4_3("org.apache.spark:spark-sql_2.13:4.3.0"),
    TABLE_FORMATS(
            "org.apache.iceberg:iceberg-core:1.10.1",
            "io.delta:delta-storage:4.0.1",
            "org.apache.hadoop:hadoop-common:3.4.3"),
    DELTA_3_3("org.apache.spark:spark-sql_2.12:3.5.10", "io.delta:delta-spark_2.12:3.3.2"),
    DELTA_4_0("org.apache.spark:spark-sql_2.13:4.0.5", "io.delta:delta-spark_2.13:4.0.1");

    /** The other releases call {@code Subject.getSubject}, which throws since Java 23, with or without hintio. */
    private static final Set<Host> READY_FOR_JAVA_23 = Set.of(HADOOP_3_4_3, HADOOP_3_5_0, SPARK_4_3, TABLE_FORMATS);

    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>io.hintio.hosts</groupId>
              <artifactId>host</artifactId>
              <version>1</version>
              <dependencies>%s</dependencies>
            </project>
            """;
    private static final String DEPENDENCY =
            "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>";

    private final List<String> artifacts;
    private List<Path> jars;

    Host(String... artifacts) {
        this.artifacts = List.of(artifacts);
    }

    private static String[] hadoop(String version) {
        return new String[] {
            "org.apache.hadoop:hadoop-common:" + version, "org.apache.hadoop:hadoop-mapreduce-client-core:" + version
        };
    }

    /** Of a Spark. */
    String scalaVersion() {
        return artifacts.get(0).split("[_:]")[2];
    }

    /** The class path to run this release with. Skips the test if the release cannot run on the tests' Java. */
    List<Path> jars() {
        assumeTrue(
                Runtime.version().feature() < 23 || READY_FOR_JAVA_23.contains(this),
                this + " does not run on Java 23 or later");
        return resolvedJars();
    }

    private synchronized List<Path> resolvedJars() {
        if (jars == null) {
            try {
                jars = Stream.of(resolve().split(File.pathSeparator))
                        .map(Path::of)
                        .toList();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return jars;
    }

    Path jar(String namePrefix) {
        return resolvedJars().stream()
                .filter(jar -> jar.getFileName().toString().startsWith(namePrefix))
                .findFirst()
                .orElseThrow(() -> new AssertionError(this + " has no " + namePrefix));
    }

    private String resolve() throws IOException {
        String dependencies = artifacts.stream()
                .map(artifact -> DEPENDENCY.formatted((Object[]) artifact.split(":")))
                .collect(Collectors.joining());
        Path directory = Files.createDirectories(Jars.BUILD.resolve("hosts").resolve(name()));
        Path pom = Files.writeString(directory.resolve("pom.xml"), POM.formatted(dependencies));
        Path classPath = directory.resolve("classpath");
        List<String> maven = new ArrayList<>(List.of(
                System.getProperty("maven.home") + "/bin/mvn",
                "--batch-mode",
                "--quiet",
                "--file=" + pom,
                "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                "-Dmdep.outputFile=" + classPath,
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"));
        if (Boolean.getBoolean("maven.offline")) {
            maven.add("--offline");
        }
        Child.of(maven)
                .env("JAVA_HOME", System.getProperty("java.home"))
                .deadline(Duration.ofMinutes(15))
                .run()
                .succeeded();
        return Files.readString(classPath);
    }
}
