package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code hadoop fs} on the newest Hadoop. */
class ShellIT {
    private static final byte[] CONTENT = new byte[(5 << 20) + 3];

    @TempDir
    Path directory;

    @TempDir
    Path settings;

    @BeforeEach
    void fill() {
        new Random(6).nextBytes(CONTENT);
    }

    @Test
    void copiesIdenticallyOnUringAlsoWithAColonInTheName() throws IOException {
        Path plain = Files.write(directory.resolve("plain.dat"), CONTENT);
        Path colon = Files.write(directory.resolve("12:00:00.dat"), CONTENT);
        Path target = Files.createDirectory(directory.resolve("run:1"));

        Child.Result copied = shell().args("-cp", plain, directory + "/12:*", target)
                .env("HINTIO_DRIVERS", "uring")
                .env("HINTIO_STATS", "y")
                .run();

        Hadoop.requireRing(copied);
        assertThat(copied.succeeded().err())
                .contains(colon + " (uring, ", "calls moved " + 2 * CONTENT.length + " bytes");
        assertThat(target.toFile().list())
                .containsExactlyInAnyOrder("plain.dat", ".plain.dat.crc", "12:00:00.dat", ".12:00:00.dat.crc");
        assertThat(target.resolve("plain.dat")).hasBinaryContent(CONTENT);
        assertThat(target.resolve("12:00:00.dat")).hasBinaryContent(CONTENT);
    }

    @Test
    void forksNothingAndLooksAtEachNameSeldom() throws IOException {
        Machine.requireStrace();
        Path source = Files.write(directory.resolve("source"), new byte[100]);
        Path log = settings.resolve("calls");
        List<String> strace = List.of("strace", "-f", "--seccomp-bpf", "-e", "trace=%file", "-o", log.toString());

        shell().launcher(strace)
                .args("-cp", "-p", source, directory.resolve("copy"))
                .run()
                .succeeded();

        List<String> calls = Files.readAllLines(log).stream()
                .filter(call -> call.contains(directory + "/") && !call.contains("FsShell"))
                .toList();
        assertThat(calls).noneMatch(call -> call.contains("execve("));
        assertThat(calls)
                .filteredOn(call -> call.contains("stat") && call.contains(source.toString()))
                .hasSizeBetween(1, 6);
    }

    @Test
    void aWrongSettingIsOneClearLine() throws IOException {
        Path source = Files.write(directory.resolve("source"), new byte[1]);

        Child.Result refused =
                shell().args("-cat", source).env("HINTIO_THREADS", "many").run();

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err())
                .contains("cat: hintio cannot start: HINTIO_THREADS")
                .doesNotContain("\tat ");
    }

    @Test
    void withoutALoggingBackEndAWarningStillReachesTheUser() throws IOException {
        Path hints = Files.writeString(directory.resolve("site.hints"), "ind_rd_buffer_size large\n");
        List<Path> jars = Host.HADOOP_3_5_0.jars().stream()
                .filter(jar -> !jar.getFileName().toString().startsWith("slf4j-reload4j"))
                .toList();

        Child.Result shown = new Hadoop(jars, settings)
                .shell()
                .args("-cat", hints)
                .env("ROMIO_HINTS", hints.toString())
                .run();

        assertThat(shown.succeeded().err()).contains("hintio: " + hints + ":1: ind_rd_buffer_size");
    }

    private ChildJvm shell() {
        return new Hadoop(Host.HADOOP_3_5_0, settings).shell();
    }
}
