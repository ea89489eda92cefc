package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CephFsTest {
    @Test
    void theClientsShareFilesAndNothingOutlivesAKilledJvm() {
        CephFs.requireMachine();
        Child user = ChildJvm.of(User.class).options("-Dfull=true").args().deadline(Duration.ofMinutes(4));
        try (Child.Running running = user.start()) {
            List<String> lines = running.awaitOutput("ready").out().lines().toList();
            Path home = Path.of(lines.get(0)).getParent().getParent();
            assertThat(Path.of(lines.get(0), "file")).hasContent("text");
            assertThat(Path.of(lines.get(1), "file")).hasContent("text");
            assertThat(clientsOf(home)).isEqualTo(3);

            ProcessHandle.of(running.pid()).orElseThrow().destroyForcibly();

            Eventually.until("the cluster to go", () -> !Files.exists(home) && clientsOf(home) == 0);
        }
    }

    private static long clientsOf(Path home) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(home + "/client."))
                .count();
    }

    static final class User {
        public static void main(String[] args) throws IOException {
            SharedDirectory shared = CephFs.directory();
            Files.writeString(shared.a().resolve("file"), "text");
            System.out.println(shared.b() + "\n" + shared.truth() + "\nready");
            System.in.read();
        }
    }
}
