package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code hadoop fs} with only Hadoop's client jars, SLF4J and the bundle. */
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

        Child.Result copied = Jars.shell(settings, List.of(), "-cp", plain, directory + "/12:*", target)
                .env("HINTIO_DRIVERS", "uring")
                .env("HINTIO_STATS", "y")
                .run();

        Jars.requireRing(copied);
        assertThat(copied.succeeded().err())
                .contains(colon + " (uring, ", "calls moved " + 2 * CONTENT.length + " bytes");
        assertThat(target.toFile().list()).containsExactlyInAnyOrder("plain.dat", "12:00:00.dat");
        assertThat(target.resolve("plain.dat")).hasBinaryContent(CONTENT);
        assertThat(target.resolve("12:00:00.dat")).hasBinaryContent(CONTENT);
    }

    @Test
    void forksNothingAndLooksAtEachNameSeldom() throws IOException {
        Machine.requireStrace();
        Path source = Files.write(directory.resolve("source"), new byte[100]);
        Path log = settings.resolve("calls");
        List<String> strace = List.of("strace", "-f", "--seccomp-bpf", "-e", "trace=%file", "-o", log.toString());

        Jars.shell(settings, strace, "-cp", "-p", source, directory.resolve("copy"))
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

        Child.Result refused = Jars.shell(settings, List.of(), "-cat", source)
                .env("HINTIO_THREADS", "many")
                .run();

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err())
                .contains("cat: hintio cannot start: HINTIO_THREADS")
                .doesNotContain("\tat ");
    }

    @Test
    void theBundleSharesNoNameWithAHostButJna() throws IOException {
        try (ZipFile bundle = new ZipFile(Jars.BUNDLE.toFile())) {
            assertThat(bundle.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .filteredOn(name -> name.matches(".*\\.(class|so)|META-INF/services/.*"))
                    .contains(
                            "META-INF/native/libio_hintio_shaded_netty_transport_native_io_uring42_x86_64.so",
                            "META-INF/native/libio_hintio_shaded_netty_transport_native_io_uring42_aarch_64.so")
                    .filteredOn(name -> !name.matches("(META-INF/(native/lib|services/))?io.hintio.*|com/sun/jna/.*"))
                    .isEmpty();
        }
    }
}
