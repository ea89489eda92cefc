package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Guest;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code VerificationTest} runs the same trials on each of the real servers. */
@Slow
class VerifyCommandTest {
    private static final String ON_BOTH_CLIENTS = """
            export HINTIO_RENDEZVOUS=/run/meeting HINTIO_RANKS=2
            HINTIO_RANK=1 "$@" /run/glusterfs/b &
            HINTIO_RANK=0 "$@" /run/glusterfs/a
            first=$?
            wait $!
            echo "the ranks exited with $first and $?, and left '$(ls -A /run/glusterfs/truth)'"
            """;

    @TempDir
    Path scratch;

    Path directory;

    @BeforeEach
    void makeDirectory() throws IOException {
        directory = Files.createDirectory(scratch.resolve("shared"));
    }

    @Test
    @Timeout(1200)
    void itFailsOnGlusterFsIfHintioIsMadeToTrustItsLink() {
        // A race may go well, and GlusterFS may hang in one. So each attempt has a volume and a time limit of its own.
        List<String> launcher = new ArrayList<>(List.of("timeout", "--signal=KILL", "100"));
        launcher.addAll(Guest.GLUSTERFS.launcher(scratch));
        launcher.addAll(List.of("sh", "-c", ON_BOTH_CLIENTS, "sh"));

        String out = "";
        for (int attempt = 0;
                attempt < 10 && !(out.contains("won one name") && out.contains("exited with 1"));
                attempt++) {
            out = ChildJvm.of(Main.class)
                    .launcher(launcher)
                    .args("verify", "--seconds", 2)
                    .env("HINTIO_GROUP_ADDRESS", "127.0.0.1")
                    // On idle bricks the race is lost less than once in a thousand times.
                    .env("GLUSTER_SLOW_LINKS", "y")
                    .env("HINTIO_TRUST", "fuse.glusterfs=exclusive-link")
                    .deadline(Duration.ofMinutes(2))
                    .run()
                    .out();
        }

        assertThat(out)
                .containsPattern("(?m)^exclusive-link +yes +failed +2 ranks won one name$")
                .contains("hintio trusts what failed: exclusive-link\n")
                .contains("the ranks exited with 1 and 1, and left ''");
    }

    @Test
    void onOneHostEverythingHoldsAndItWarnsThatThisShowsNothing() {
        try (Child.Running first = start(0, directory, 0);
                Child.Running second = start(1, directory, 0)) {
            Child.Result report = first.await().succeeded();

            assertThat(second.await().succeeded().out()).isEmpty();
            assertThat(report.out().lines())
                    .filteredOn(line -> line.matches("[a-z-]+ +yes +held +2 rounds"))
                    .hasSize(7);
            assertThat(report.out()).endsWith("hintio trusts nothing that failed\n");
            assertThat(report.err()).contains("one mount on one host");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void ranksThatNameDifferentDirectoriesAreToldSo() throws IOException {
        try (Child.Running first = start(0, directory, 0);
                Child.Running second = start(1, Files.createDirectory(scratch.resolve("other")), 0)) {
            for (Child.Result result : List.of(first.await(), second.await())) {
                assertThat(result.exitCode()).isOne();
                assertThat(result.err()).contains("the ranks cannot share a directory there: rank 1");
            }
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aSignalEndsItAndLeavesNothing() {
        try (Child.Running first = start(0, directory, 3600);
                Child.Running second = start(1, directory, 3600)) {
            Eventually.until("the private directory", () -> directory.toFile().list().length > 0);

            first.terminate();

            assertThat(second.await().exitCode()).isOne();
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void oneProcessIsNotEnough() {
        Child.Result result = Cli.run("verify", directory);

        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).contains("two or more hosts", "HINTIO_RENDEZVOUS");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aNegativeTimeIsWrongUsage() {
        assertThat(Cli.run("verify", directory, "--seconds", -1).exitCode()).isEqualTo(2);
    }

    private Child.Running start(int rank, Path shared, int seconds) {
        return Cli.child("verify", shared, "--seconds", seconds)
                .env("HINTIO_RENDEZVOUS", scratch.resolve("meeting").toString())
                .env("HINTIO_GROUP_ADDRESS", "127.0.0.1")
                .env("HINTIO_RANKS", "2")
                .env("HINTIO_RANK", Integer.toString(rank))
                .start();
    }
}
