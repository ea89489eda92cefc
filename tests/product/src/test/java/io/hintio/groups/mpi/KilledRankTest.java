package io.hintio.groups.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real MPI rank is killed in the middle of a collective write that replaces a file. */
@Slow
class KilledRankTest {
    private static final Pattern STOPPED = Pattern.compile("stopped (\\d+) in its write");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void theJobEndsWithoutSuccessAndTheOldFileStays(Launch launch) throws IOException {
        Path file = Files.writeString(directory.resolve("f"), "old");

        Child.Result result = killRankOne(launch.of(3, KilledRankProgram.class, file));

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.out()).doesNotContain("succeeded");
        assertThat(file).hasContent("old");
    }

    /** A launcher ends all ranks with the first, so here it starts shells, which outlive them. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void survivorsGetAnErrorAndCloseTheirFiles(boolean whileFillingAWindow) throws IOException {
        Path file = Files.writeString(directory.resolve("f"), "old");
        List<String> launcher = new ArrayList<>(Machine.requireMpich(3));
        launcher.addAll(List.of("sh", "-c", "\"$@\"; exec sleep 600", "sh"));
        Child job = ChildJvm.of(KilledRankProgram.class)
                .launcher(launcher)
                .args(whileFillingAWindow ? new Object[] {file, "filling"} : new Object[] {file})
                .env("HINTIO_GROUP_TIMEOUT", "10s")
                // UCX aborts a process that copies from the memory of a dead one.
                .env("UCX_TLS", "^cma");

        try (Child.Running running = job.start()) {
            kill(running);
            running.awaitOutput("0: ").awaitOutput("2: ");

            assertThat(running.out().lines().filter(line -> line.matches("[02]: .*")))
                    .containsExactlyInAnyOrder("0: GROUP_BROKEN, open files 0", "2: GROUP_BROKEN, open files 0");
        }
        assertThat(file).hasContent("old");
        assertThat(directory.toFile().list()).containsExactly("f");
        assertThat(Path.of("/dev/shm").toFile().list()).noneMatch(name -> name.matches("hintio-\\p{XDigit}+"));
    }

    private static Child.Result killRankOne(Child job) {
        try (Child.Running running = job.start()) {
            kill(running);
            return running.await();
        }
    }

    private static void kill(Child.Running job) {
        Matcher stopped = STOPPED.matcher(job.awaitOutput("in its write").out());
        assertThat(stopped.find()).isTrue();
        long pid = Long.parseLong(stopped.group(1));
        ProcessHandle.of(job.pid())
                .orElseThrow()
                .descendants()
                .filter(process -> process.pid() == pid)
                .findFirst()
                .orElseThrow()
                .destroyForcibly();
    }
}
