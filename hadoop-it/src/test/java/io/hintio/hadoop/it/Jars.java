package io.hintio.hadoop.it;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The jars that a user would have: the bundle, and Spark's or Hadoop's with nothing of this build among them. */
final class Jars {
    static final Path BUNDLE = Path.of(System.getProperty("bundle")).normalize();

    private static final List<String> OF_THIS_BUILD = List.of(
            "hintio-",
            "junit-",
            "assertj-",
            "opentest4j",
            "apiguardian",
            "byte-buddy",
            "reactor-",
            "reactive-streams",
            "slf4j-simple",
            "jspecify",
            "chronicle-",
            "posix-",
            "surefire-");

    private Jars() {}

    static List<Path> ofSpark() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(entry -> entry.toString().endsWith(".jar") && !startsWithAny(entry, OF_THIS_BUILD))
                .toList();
    }

    /** {@code hadoop fs} on the bundle, with a core-site.xml that it writes into {@code settings}. */
    static Child shell(Path settings, List<String> launcher, Object... arguments) throws IOException {
        Files.writeString(settings.resolve("core-site.xml"), """
                <configuration>
                  <property><name>fs.file.impl</name><value>io.hintio.hadoop.HintFileSystem</value></property>
                </configuration>
                """);
        String classPath = Stream.concat(Stream.of(settings, BUNDLE), ofHadoopsClient().stream())
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        return ChildJvm.of("org.apache.hadoop.fs.FsShell")
                .launcher(launcher)
                .classPath(classPath)
                .args(arguments);
    }

    private static List<Path> ofHadoopsClient() {
        return ofSpark().stream()
                .filter(jar -> startsWithAny(jar, List.of("hadoop-client-api", "hadoop-client-runtime", "slf4j-api")))
                .toList();
    }

    /** Skips where the kernel refuses a ring. Any other reason, such as a library that does not load, is a failure. */
    static void requireRing(Child.Result onUring) {
        Machine.require(
                !onUring.err().matches("(?s).*io_uring cannot be set up.*(not permitted|not implemented).*"),
                "a kernel that allows io_uring");
    }

    private static boolean startsWithAny(Path jar, List<String> prefixes) {
        return prefixes.stream().anyMatch(jar.getFileName().toString()::startsWith);
    }
}
