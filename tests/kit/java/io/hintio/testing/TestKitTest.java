package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other tests trust these tools to fail, wait and kill when they say so. */
class TestKitTest {
    @TempDir
    Path scratch;

    @Test
    void slowFsDelaysFailsAndUnmounts() throws IOException {
        Path file;
        try (SlowFs slow = SlowFs.mount(scratch, Duration.ofMillis(30))) {
            file = slow.resolve("a");
            long start = System.nanoTime();
            Files.writeString(file, "text");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(60));
            assertThat(slow.backing().resolve("a")).hasContent("text");
            assertThatThrownBy(() -> Files.writeString(slow.resolve("fail-write"), "text"))
                    .isInstanceOf(IOException.class);
        }
        assertThat(file).doesNotExist();
    }

    @Test
    void slowFsCanDelayNames() throws IOException {
        try (SlowFs slow = SlowFs.mount(scratch, Duration.ZERO, Duration.ofMillis(30))) {
            long start = System.nanoTime();
            Files.createDirectory(slow.resolve("a"));
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(30));
        }
    }

    @Test
    void aStoppedSlowFsAnswersOnlyOnceResumed() {
        try (SlowFs slow = SlowFs.mount(scratch, Duration.ZERO)) {
            slow.stop();
            CompletableFuture<Boolean> made =
                    CompletableFuture.supplyAsync(slow.resolve("a").toFile()::mkdir);
            assertThat(Eventually.within(Duration.ofMillis(200), made::isDone)).isFalse();

            slow.resume();

            assertThat(made).succeedsWithin(Eventually.PATIENCE).isEqualTo(true);
        }
    }

    @Test
    void tmpfsFillsUpAndUnmounts() {
        Tmpfs small = Tmpfs.mount(scratch, 64 << 10);
        try (small) {
            assertThatThrownBy(() -> Files.write(small.resolve("a"), new byte[65 << 10]))
                    .isInstanceOf(IOException.class);
            assertThat(small.resolve("a")).hasSize(64 << 10);
        }
        assertThat(small.path()).isEmptyDirectory();
    }

    @Test
    void aMissingNeedSkipsForUsersAndFailsUnderCi() {
        Child child = ChildJvm.of(NeedsATapeDrive.class).args();
        assertThat(child.env("REQUIRE_FULL_MACHINE", "").run().err()).contains("TestAbortedException", "a tape drive");
        assertThat(child.env("REQUIRE_FULL_MACHINE", "true").run().err())
                .contains("AssertionFailedError", "a tape drive");
    }

    @Test
    void aChildCanBeKilledAndHasADeadline() {
        Machine.requireLinux();
        Child sleeper = Child.of("sh", "-c", "echo ready; sleep 600");
        try (Child.Running running = sleeper.start()) {
            assertThat(running.awaitOutput("ready").kill().exitCode()).isEqualTo(137);
        }
        assertThatThrownBy(sleeper.deadline(Duration.ofMillis(50))::run).hasMessageContaining("did not end within");
    }

    static final class NeedsATapeDrive {
        public static void main(String[] args) {
            Machine.require(false, "a tape drive");
        }
    }
}
