package io.hintio.storage;

import static io.hintio.core.Mode.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ring serves only the file systems on which it is right and faster. */
class RingUseTest {
    @OnStorage(drivers = "uring")
    void onSharedStorageTheUringDriverUsesThreads(Clients clients) throws IOException {
        Files.createFile(clients.truth("file"));
        Client client = clients.a();

        assertThat(transfers(client.io().hints(client.path("file").toString()).block()))
                .startsWith("threads");
        assertThat(transfers(client.open("file", READ).hints())).startsWith("threads");
    }

    @Test
    void onExt4ItUsesTheRing(@TempDir Path directory) throws IOException {
        Machine.require(Files.getFileStore(directory).type().equals("ext4"), "a temporary directory on ext4");
        try (HintIO io = HintIO.builder().settings(Fixtures.settings()).build()) {
            Hints hints = io.hints(directory.resolve("file").toString()).block();
            Machine.require(hints.driver().equals("uring"), "the uring driver");

            assertThat(transfers(hints)).startsWith("ring");
        }
    }

    @OnStorage
    void aReadPastTheEndGivesTheTrueCount(Clients clients) throws IOException {
        byte[] bytes = Fixtures.randomBytes(400_000, 1);
        Files.write(clients.truth("file"), bytes);
        ParallelFile file = clients.a().open("file", READ);
        ByteBuffer target = ByteBuffer.allocateDirect(800_000);

        assertThat(file.read(0, target).block()).isEqualTo(bytes.length);
        Contents.assertSame("the buffer", Fixtures.filled(target), bytes);
        assertThat(file.read(bytes.length, target).block()).isZero();
    }

    private static String transfers(Hints hints) {
        return hints.get("hintio_transfers").map(Hint::value).orElse("");
    }
}
