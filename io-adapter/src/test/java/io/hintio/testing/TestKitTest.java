package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
