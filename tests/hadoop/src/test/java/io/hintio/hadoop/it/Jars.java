package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The jars that a user adds to a {@link Host}. */
final class Jars {
    static final Path BUILD = Path.of("target").toAbsolutePath();
    static final Path BUNDLE = Path.of(System.getProperty("bundle")).normalize();

    /** The user's own program: the classes of the package {@code jobs}, and the example. */
    static final Path JOBS = pack();

    /** {@code hintio-spark} and what it brings, less the SLF4J that every host has. */
    static final List<Path> LIBRARY = named(
            "hintio-spark",
            "hintio-standalone",
            "reactor-core",
            "reactive-streams",
            "chronicle-bytes",
            "chronicle-core",
            "posix-",
            "jna-");

    private Jars() {}

    /** The jars on the tests' class path whose names start so. Each prefix must match. */
    static List<Path> named(String... prefixes) {
        return Stream.of(prefixes)
                .map(prefix -> Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(Path::of)
                        .filter(entry -> entry.getFileName().toString().startsWith(prefix))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("no " + prefix + " on the class path")))
                .toList();
    }

    static String join(String separator, List<Path> jars) {
        return jars.stream().map(Path::toString).collect(Collectors.joining(separator));
    }

    private static Path pack() {
        Path jar = BUILD.resolve("jobs.jar");
        String classes = BUILD.resolve("test-classes").toString();
        String[] arguments = {"cf", jar.toString(), "-C", classes, "io/hintio/hadoop/it/jobs", "-C", classes, "examples"
        };
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        return jar;
    }
}
