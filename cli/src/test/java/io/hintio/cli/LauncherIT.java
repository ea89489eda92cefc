package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar, and the script that builds and runs it. The script runs in a small copy of the checkout, where a
 * stand-in for Maven counts the builds and delivers the real jar.
 */
@Slow
class LauncherIT {
    private static final Path JAR = Path.of("target/hintio.jar").toAbsolutePath();

    @TempDir
    Path directory;

    private Path checkout;
    private Path source;
    private Path builds;

    @BeforeEach
    void makeCheckout() throws IOException {
        Machine.requireProgram("flock");
        checkout = Files.createDirectory(directory.resolve("a checkout"));
        builds = Files.createFile(directory.resolve("builds"));
        Files.copy(Path.of("../hintio"), checkout.resolve("hintio"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createFile(checkout.resolve("pom.xml"));
        Files.createDirectory(checkout.resolve(".mvn"));
        for (String module : List.of("core", "io-adapter", "native-bridge", "cli")) {
            source = Files.createDirectories(checkout.resolve(module + "/src/main"))
                    .resolve("A.java");
            Files.writeString(source, "sound");
            Files.createFile(checkout.resolve(module + "/pom.xml"));
        }
        Files.createFile(
                Files.createDirectories(checkout.resolve("tests/product")).resolve("pom.xml"));
        Child.of("cp", "-r", "src/main/dist", checkout.resolve("cli/src/main").toString())
                .run()
                .succeeded();
        script("bin/mvn", """
                echo build >>'%s'
                echo 'build output'
                cat >/dev/null
                grep -q sound cli/src/main/A.java
                sleep 1
                mkdir cli/target
                cp -r '%s' '%s' cli/target
                """.formatted(builds, JAR, JAR.resolveSibling("native")));
        Files.createSymbolicLink(directory.resolve("link"), checkout.resolve("hintio"));
    }

    @Test
    void theJarRunsAloneWithEveryDriverAndNoWarning() throws IOException {
        Machine.requireLinux();
        Path jar = Files.copy(JAR, directory.resolve("elsewhere.jar"));
        Child.Result copied = Child.of(ChildJvm.JAVA, "-jar", jar.toString(), "copy", "elsewhere.jar", "twin")
                .env("HINTIO_DRIVERS", "posix")
                .directory(directory)
                .run();
        assertThat(copied).isEqualTo(new Child.Result(0, "", ""));
        assertThat(directory.resolve("twin")).hasSameBinaryContentAs(jar);
        assertThat(Child.of(ChildJvm.JAVA, "-jar", jar.toString(), "drivers")
                        .run()
                        .succeeded()
                        .out())
                .contains("uring", "posix", "nio", "lustre", "local");
    }

    @Test
    void theCommandUnpacksNoLibrary() {
        Machine.requireLinux();
        Child.Result result = launch("hints", "file")
                .env("JAVA_OPTS", "-Djava.io.tmpdir=/dev/null -Djna.nounpack=true")
                .env("HINTIO_DRIVERS", "posix")
                .run();

        assertThat(result.succeeded().out()).startsWith("driver: posix");
    }

    @Test
    void inTheCLocaleNamesAreUtf8() {
        String script = "n=$'caf\\xc3\\xa9'; mkdir $n; cd $n; echo 1 >$n; LC_ALL=C ../link copy $n $n.2; cmp $n $n.2";

        inDirectory(Child.of("bash", "-ec", script))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .run()
                .succeeded();
    }

    @Test
    void ranksThatStartTogetherShareOneBuildWhoseOutputAvoidsStdout() {
        List<Child.Running> ranks = IntStream.range(0, 4)
                .mapToObj(rank -> launch("--version").start())
                .toList();
        for (Child.Running rank : ranks) {
            try (rank) {
                assertThat(rank.await().succeeded().out()).matches("hintio \\d[^\n]*\n");
            }
        }
        assertThat(builds).content().hasLineCount(1);
    }

    @Test
    void onlyAChangeOfContentRebuildsAndAFailedBuildRunsNothing() throws IOException {
        assertThat(launch("--version").run().succeeded().err()).contains("build output");
        Files.writeString(source, "sound");
        // A moved checkout also invalidates the JVM's class archive, which must pass in silence.
        checkout = Files.move(checkout, directory.resolve("moved"));
        source = checkout.resolve("cli/src/main/A.java");
        Files.delete(directory.resolve("link"));
        Files.createSymbolicLink(directory.resolve("link"), checkout.resolve("hintio"));
        Child.Result again = launch("--version").run().succeeded();
        assertThat(again.err() + again.out()).matches("hintio \\d[^\n]*\n");

        Files.writeString(source, "broken");
        Child.Result failed = launch("--version").run();
        assertThat(failed.exitCode()).isOne();
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).endsWith("hintio: the build failed\n");

        Files.writeString(source, "sound again");
        launch("--version").run().succeeded();
        assertThat(builds).content().hasLineCount(3);
        assertThat(checkout.resolve("target/launcher").toFile().listFiles((parent, name) -> name.endsWith(".jar")))
                .as("a running job keeps its jar")
                .hasSize(2)
                .allMatch(File::isFile);
    }

    @Test
    void theJvmTakesOverTheProcessWithItsInputDescriptorsAndArguments() throws IOException {
        script("jdk/bin/java", "echo $$; cat; cat <&9; printf '[%s]' \"$@\"\n");
        Files.writeString(directory.resolve("nine"), "inherited\n");
        try (Child.Running running = inDirectory(Child.of("bash", "-c", "exec ./link 'a b' '' '*' 9<nine <<<typed"))
                .env("JAVA_HOME", directory.resolve("jdk").toString())
                .env("JAVA_OPTS", "-Xmx1g -Dglob=*")
                .start()) {
            assertThat(running.await().succeeded().out())
                    .startsWith(running.pid() + "\ntyped\ninherited\n" + libraryOptions() + "[-Xmx1g][-Dglob=*][-jar]")
                    .endsWith(".jar][a b][][*]");
        }
    }

    @Test
    void anOldJavaIsRefusedWithItsVersion() throws IOException {
        script("jdk/jre/bin/java", "echo started\n");
        Files.writeString(directory.resolve("jdk/release"), "JAVA_VERSION=\"1.8.0_412\"\n");

        Child.Result refused = launch("--version")
                .env("JAVA_HOME", directory.resolve("jdk/jre").toString())
                .run();

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).endsWith("java is Java 1.8.0_412; set JAVA_HOME to Java 17 or later\n");
    }

    /** As the stand-in for Java prints them. They come before the user's options, which can so override them. */
    private String libraryOptions() throws IOException {
        File[] homes = checkout.resolve("target/launcher").toFile().listFiles(File::isDirectory);
        assertThat(homes).hasSize(1);
        String processor = Child.of("uname", "-m").run().succeeded().out().strip();
        Path libraries = homes[0].toPath().toRealPath().resolve("lib/native/" + processor);
        return Files.isDirectory(libraries)
                ? "[-Djava.library.path=" + libraries + "][-Djna.boot.library.path=" + libraries + "]"
                : "";
    }

    private Child launch(String... arguments) {
        Stream<String> link = Stream.of(directory.resolve("link").toString());
        return inDirectory(Child.of(Stream.concat(link, Stream.of(arguments)).toArray(String[]::new)))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("JAVA_OPTS", "");
    }

    private Child inDirectory(Child child) {
        return child.directory(directory).env("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
    }

    private void script(String name, String body) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh -e\n" + body);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
