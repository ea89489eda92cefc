package io.hintio.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is remembered about a local directory must save calls, and must never put a slow open on the loop. */
@Slow
class DetectionTest {
    private static final Duration SERVER_DELAY = Duration.ofSeconds(2);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"file", "directory"})
    void aLocalNameThatHasBecomeALinkIntoSlowStorageDoesNotStallTheLoop(String replaced) throws Exception {
        Path local = Files.createDirectory(directory.resolve("local"));
        Path name = Files.writeString(local.resolve("a"), "local");
        Path other = Files.writeString(directory.resolve("other"), "other");
        try (SlowFs slow = SlowFs.mount(directory, SERVER_DELAY);
                HintIO io = HintIO.builder()
                        .settings(Fixtures.settings("HINTIO_EVENT_LOOPS", "1"))
                        .build()) {
            Files.writeString(slow.backing().resolve("a"), "far away");
            io.withFile(name.toString(), Mode.READ, ParallelFile::size).block();
            ParallelFile neighbour = io.open(other.toString(), Mode.READ).block();
            Files.delete(name);
            if (replaced.equals("file")) {
                Files.createSymbolicLink(name, slow.resolve("a"));
            } else {
                Files.delete(local);
                Files.createSymbolicLink(local, slow.path());
            }

            long started = System.nanoTime();
            CompletableFuture<ParallelFile> opening =
                    io.open(name.toString(), Mode.READ).toFuture();
            long longestSilence = 0;
            for (long heard = started; !opening.isDone(); Thread.sleep(20)) {
                neighbour.size().block();
                longestSilence = Math.max(longestSilence, System.nanoTime() - heard);
                heard = System.nanoTime();
            }

            // A loop that waited for the server would have been silent for its whole delay.
            assertThat(Duration.ofNanos(longestSilence)).isPositive().isLessThan(SERVER_DELAY);
            assertThat(opening.get().size().block()).isEqualTo("far away".length());
        }
    }

    @Test
    void repeatedOpensLookUpNoPathButTheFilesOwn() throws IOException {
        Machine.requireStrace();
        Path data = Files.writeString(
                Files.createDirectory(directory.resolve("watched")).resolve("a"), "x");
        Path trace = directory.resolve("trace");

        ChildJvm.of(OpensOften.class)
                .launcher("strace", "-f", "--seccomp-bpf", "-e", "trace=%file", "-o", trace.toString())
                .args(data)
                .env("HINTIO_DRIVERS", "posix")
                .run()
                .succeeded();

        assertThat(Files.readAllLines(trace).stream()
                        .filter(call -> call.contains("/watched") && !call.contains("execve"))
                        .dropWhile(call -> !call.contains(" open")))
                .hasSize(OpensOften.TIMES)
                .allMatch(call -> call.contains(" open"));
    }

    static final class OpensOften {
        static final int TIMES = 20;

        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                io.withFile(args[0], Mode.READ, ParallelFile::size)
                        .repeat(TIMES - 1)
                        .blockLast();
            }
        }
    }
}
