package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.Eventually;
import io.hintio.testing.SlowFs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneCommandTest {
    @TempDir
    Path directory;

    @Test
    void printsAFileThatPassesCheckAndLeavesNothingBehind() throws IOException {
        Child.Result tuned =
                Cli.run("tune", directory, "--seconds", 3, "--keep-open", 5).succeeded();

        assertThat(directory).isEmptyDirectory();
        assertThat(tuned.out()).contains("ind_wr_buffer_size", "ind_rd_buffer_size", "hintio_keep_open");
        Cli.run("check", Files.writeString(directory.resolve("tuned.hints"), tuned.out()))
                .succeeded();
    }

    @Test
    void triesLayoutsOnCephFsWithoutAMount() {
        Path mounted = CephFs.directory().truth();

        Child.Result tuned = Cli.child("tune", CephFs.withoutMount(mounted), "--seconds", 5)
                .env("CEPH_CONF", CephFs.sharedConfiguration())
                .run()
                .succeeded();

        assertThat(tuned.out())
                .contains("on cephfs.", "striping_factor", "striping_unit")
                .doesNotContain("direct_", "hintio_driver");
        assertThat(tuned.err().lines()).allMatch(line -> line.contains(" is not applied: "));
        assertThat(mounted).isEmptyDirectory();
    }

    @Test
    void cleansUpWhenInterrupted() {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(5));
                Child.Running tuning =
                        Cli.child("tune", slow.path(), "--seconds", 600).start()) {
            Eventually.until("a trial has written data", () -> hasData(slow.backing()));

            Child.Result ended = tuning.terminate();

            assertThat(slow.backing()).isEmptyDirectory();
            assertThat(ended.out()).isEmpty();
            assertThat(ended.err().lines()).allMatch(line -> line.contains(" is not applied: "));
        }
    }

    @Test
    void disconnectsFromCephFsWhenInterrupted() {
        Path mounted = CephFs.directory().truth();
        try (Child.Running tuning = Cli.child("tune", CephFs.withoutMount(mounted), "--seconds", 600)
                .env("CEPH_CONF", CephFs.sharedConfiguration())
                .start()) {
            String client = "\"pid\": \"" + tuning.pid() + "\"";
            Eventually.until("a trial has written data", () -> hasData(mounted));
            assertThat(cephSessions()).contains(client);

            Child.Result ended = tuning.terminate();

            assertThat(cephSessions()).doesNotContain(client);
            assertThat(mounted).isEmptyDirectory();
            assertThat(ended.out()).isEmpty();
            assertThat(ended.err().lines()).allMatch(line -> line.contains(" is not applied: "));
        }
    }

    @Test
    void refusesAMissingDirectoryAndAnEmptyBudget() {
        Child.Result missing = Cli.run("tune", directory.resolve("absent"));

        assertThat(missing.exitCode()).isEqualTo(1);
        assertThat(missing.err()).hasLineCount(1).contains("absent: no such directory");
        assertThat(Cli.run("tune", "/dev/null").err()).contains("it is not a directory");
        assertThat(Cli.run("tune", directory, "--seconds", 0).exitCode()).isEqualTo(2);
        assertThat(Cli.run("tune", directory, "--keep-open", -1).exitCode()).isEqualTo(2);
    }

    private static String cephSessions() {
        return Child.of("ceph", "tell", "mds.*", "session", "ls")
                .env("CEPH_CONF", CephFs.sharedConfiguration())
                .run()
                .succeeded()
                .out();
    }

    private static boolean hasData(Path parent) {
        return Stream.of(parent.toFile().listFiles()).anyMatch(scratch -> new File(scratch, "trial").length() > 0);
    }
}
