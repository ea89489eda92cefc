package io.hintio.promises;

import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED;
import static io.hintio.testing.Storage.NFS4;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.Exerciser;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Timeout;

/** {@link ModelTest} on one client of a real server. After each close, the server and the other client agree. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class StorageModelTest {
    private static final int OPERATIONS = Effort.of(200, 5000);
    private static final int BETWEEN_CLOSES = Effort.of(100, 500);

    enum Manner {
        BUFFERED("ind_rd_buffer_size", "8k", "ind_wr_buffer_size", "8k"),
        DIRECT("direct_read", "true", "direct_write", "true"),
        SIEVED("romio_ds_read", "enable", "romio_ds_write", "enable");

        private final String[] hints;

        Manner(String... hints) {
            this.hints = hints;
        }
    }

    @OnStorage(
            value = {CEPHFS, NFS4},
            unmounted = CEPHFS_UNMOUNTED)
    void randomOperationsGiveWhatAByteArrayGives(Clients clients, Manner manner) throws IOException {
        Client client = clients.a();
        Path seen = clients.storage().isUnmounted(0) ? clients.truth("model") : client.path("model");
        Exerciser exerciser = new Exerciser(
                client.io(), client.path("model"), seen, 4 * Effort.SEED + manner.ordinal(), manner.hints);

        Supplier<byte[]> onServer = () -> clients.stored("model");
        Supplier<byte[]> onOtherClient = () -> clients.b().read("model");

        while (exerciser.steps() < OPERATIONS) {
            exerciser.run(BETWEEN_CLOSES);

            byte[] checked = Files.readAllBytes(seen);
            assertThat(Arrays.mismatch(read(onServer), checked))
                    .as("where the server's file differs")
                    .isEqualTo(-1);
            assertThat(Arrays.mismatch(read(onOtherClient), checked))
                    .as("where the other client's file differs")
                    .isEqualTo(-1);
        }
    }

    /** A read that hangs fails the test. */
    private static byte[] read(Supplier<byte[]> reader) {
        return Rig.await(CompletableFuture.supplyAsync(reader));
    }
}
