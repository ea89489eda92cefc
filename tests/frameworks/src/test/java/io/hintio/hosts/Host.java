package io.hintio.hosts;

import io.hintio.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A module of {@code src/it/hosts}, which Maven has built before the tests. */
record Host(String name) {
    static Stream<Host> supported() {
        return Stream.of(
                        "bridge-alone",
                        "bridge-boot4",
                        "bridge-netty-4.2.0",
                        "bridge-vertx-5.0",
                        "standalone-boot3",
                        "standalone-quarkus")
                .map(Host::new);
    }

    Path target() {
        return Path.of("target/it/hosts", name, "target").toAbsolutePath();
    }

    /** The dependencies, as Maven resolved them under the host's BOM. */
    List<Path> jars() {
        return Stream.of(dependencies().split(File.pathSeparator)).map(Path::of).toList();
    }

    ChildJvm program(String mainClass) {
        return ChildJvm.of(mainClass)
                .options(flagsThatNewJdksAskFor())
                .options("-Dlogback.configurationFile="
                        + Path.of("src/test/resources/logback-host.xml").toAbsolutePath())
                .classPath(target().resolve("classes") + File.pathSeparator + dependencies());
    }

    /** Since Java 24 the JVM itself warns of any native code and of any use of {@code Unsafe}. */
    static String[] flagsThatNewJdksAskFor() {
        return Runtime.version().feature() < 24
                ? new String[0]
                : new String[] {"--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"};
    }

    private String dependencies() {
        try {
            return Files.readString(target().resolve("classpath"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
