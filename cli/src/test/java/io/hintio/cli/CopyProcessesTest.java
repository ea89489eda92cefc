package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.SharedDirectory;
import io.hintio.testing.Slow;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies by several processes: ranks that share a tree, and runs that meet a killed or a living one. */
@Slow
class CopyProcessesTest {
    private static final String TREE = """
            mkdir -p src/a/b src/c; for place in . a a/b c; do seq 12 | split -l1 - src/$place/; done
            ln src/a/aa src/c/hard; ln -s aa src/link; chmod 555 src/a/b src/a
            """;

    @TempDir
    Path directory;

    @Test
    void ranksShareTheFilesAndOneSumsUp() throws IOException {
        Shell.run(directory, TREE).succeeded();

        Child.Result result = ChildJvm.of(Main.class)
                .launcher(Machine.requireMpich(3))
                .args("copy", "-r", "src", "dst")
                .directory(directory)
                .run();

        assertThat(result.succeeded().err()).doesNotContain("again");
        assertThat(result.out())
                .matches(
                        "copied 48 files \\(108 bytes\\), 2 links and 4 directories in .* s; 0 up to date, 0 failed\n");
        assertThat(Shell.describe(directory.resolve("dst"))).isEqualTo(Shell.describe(directory.resolve("src")));
        assertThat(Files.isSameFile(directory.resolve("dst/c/hard"), directory.resolve("dst/a/aa")))
                .isTrue();
    }

    @Test
    void ranksWhoseTargetsDifferEachCopyAll() {
        Child.Result result = Shell.run(directory, TREE + """
                mkdir meeting node0 node1
                export HINTIO_RENDEZVOUS=$PWD/meeting HINTIO_RANKS=2 HINTIO_GROUP_ADDRESS=127.0.0.1
                (cd node0; HINTIO_RANK=0 hintio copy -r ../src dst) & first=$!
                (cd node1; HINTIO_RANK=1 hintio copy -r ../src dst); wait $first
                HINTIO_RANK=1 hintio copy -r --alone src dst
                """);

        assertThat(result.succeeded().out().lines()).hasSize(3).allMatch(line -> line.startsWith("copied 48 files"));
        assertThat(Stream.of("node0/dst", "node1/dst", "dst").map(copy -> Shell.describe(directory.resolve(copy))))
                .containsOnly(Shell.describe(directory.resolve("src")));
    }

    /** Rank 1 has its own view of one directory, as a client with an old cache has. */
    @ParameterizedTest
    @CsvSource({"rm -r view/*, 0", "cp -al view more-links, [0-9]+"})
    void ranksWhoseListingsDifferLeaveNothingOut(String difference, String takenTwice) {
        Machine.requireMounting();
        Child.Result result = Shell.run(directory, TREE + "cp -a src/a view; chmod -R u+w view; " + difference + """

                echo 'mount --bind view src/a && exec "$@"' > with-view
                export HINTIO_RENDEZVOUS=$PWD/meeting HINTIO_RANKS=2 HINTIO_GROUP_ADDRESS=127.0.0.1
                WRAPPER='unshare --mount sh with-view' HINTIO_RANK=1 hintio copy -r src dst & other=$!
                HINTIO_RANK=0 hintio copy -r src dst; wait $other
                """);

        assertThat(result.succeeded().err()).hasLineCount(1).contains("one rank goes through the tree again");
        assertThat(result.out()).matches("copied .*; " + takenTwice + " up to date, 0 failed\n");
        assertThat(Shell.describe(directory.resolve("dst"))).isEqualTo(Shell.describe(directory.resolve("src")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sub/file"})
    void aRunRemovesTheTemporaryFilesOfTheDeadAndNotOfTheLiving(String copied) throws IOException {
        Path target = Files.createDirectories(directory.resolve("dst/sub")).getParent();
        meetALivingRunAndThenADeadOne(copied, target, target, target);
    }

    @Test
    void theOtherRunMayBeOnAnotherClient() throws IOException {
        SharedDirectory shared = CephFs.directory();
        Files.createDirectory(shared.a().resolve("sub"));
        meetALivingRunAndThenADeadOne("", shared.truth(), shared.a(), shared.b());
    }

    @Test
    void theDriverWithoutAMountSeesTheLockOfARunUnderAMount() throws IOException {
        Path mounted = CephFs.directory().truth();
        Files.createDirectory(mounted.resolve("sub"));
        meetALivingRunAndThenADeadOne("", mounted, mounted, CephFs.withoutMount(mounted));
    }

    /** The first run hangs in the middle of a file, and the later ones have an empty file to copy. */
    private void meetALivingRunAndThenADeadOne(String copied, Path seen, Path firstTarget, Path laterTarget)
            throws IOException {
        Shell.run(directory, "mkdir -p quick/sub; touch quick/sub/file").succeeded();
        Child later = Cli.child("copy", "-r", directory.resolve("quick").resolve(copied), laterTarget.resolve(copied));
        if (!laterTarget.isAbsolute()) {
            later = later.env("CEPH_CONF", CephFs.sharedConfiguration());
        }
        Child laterRun = later;
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(20))) {
            Files.write(
                    Files.createDirectory(slow.backing().resolve("sub")).resolve("file"),
                    Fixtures.randomBytes(8 << 20, 1));
            Child first = Cli.child(
                    "copy",
                    "-r",
                    slow.path().resolve(copied),
                    firstTarget.resolve(copied),
                    "--hint",
                    "ind_rd_buffer_size=64");
            try (Child.Running running = first.start()) {
                Eventually.until(
                        "the copy has begun", () -> hidden(seen).stream().anyMatch(name -> name.startsWith(".file")));
                List<String> ofTheLiving = hidden(seen);

                laterRun.run().succeeded();
                assertThat(hidden(seen)).isEqualTo(ofTheLiving);

                running.kill();
            }
        }
        // A server frees a dead client's locks only when it notices the death.
        Eventually.until("a run has removed what the dead one left", () -> {
            laterRun.run().succeeded();
            return hidden(seen).isEmpty();
        });
    }

    private static List<String> hidden(Path tree) {
        return Stream.of(tree, tree.resolve("sub"))
                .flatMap(place -> Stream.of(place.toFile().list()))
                .filter(name -> name.startsWith("."))
                .sorted()
                .toList();
    }
}
