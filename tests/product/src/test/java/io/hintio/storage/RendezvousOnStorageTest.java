package io.hintio.storage;

import static io.hintio.testing.Storage.NFS3_NOCTO;
import static io.hintio.testing.Storage.NFS4;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.group.Group;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.OnStorage;
import io.hintio.testing.TcpGroups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Mono;

/** Ranks meet in one directory through two clients, whose caches hold what is no longer true. */
class RendezvousOnStorageTest {
    private static final String MEETING = "meeting";

    @RegisterExtension
    final TcpGroups groups = new TcpGroups();

    @OnStorage(
            value = {NFS4, NFS3_NOCTO},
            drivers = "nio")
    void oneJobAfterAnotherMeetsWhateverTheClientsRemember(Clients clients) throws IOException {
        clients.both().forEach(client -> assertThat(client.path(MEETING)).doesNotExist());
        CompletableFuture<Group> early =
                groups.start(1, none -> world(clients.b(), 1, 2)).get(0);
        Eventually.until("the first card", () -> !files(clients).isEmpty());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(clients.truth(MEETING))))
                .isEqualTo("rwx------");
        Group late = groups.join(1, none -> world(clients.a(), 0, 2)).get(0);
        close(List.of(late, TcpGroups.await(early)));
        assertThat(files(clients)).isEmpty();

        // Both clients still know the directory that the script removes.
        Files.delete(clients.truth(MEETING));
        close(groups.join(3, rank -> world(clients.both().get(1 - rank % 2), rank, 3)));
        assertThat(files(clients)).isEmpty();
    }

    @OnStorage(
            value = {NFS4, NFS3_NOCTO},
            drivers = "nio")
    void aConflictIsSeenOnBothClientsAndItsFilesDoNotHarmTheNextJob(Clients clients) throws IOException {
        List<CompletableFuture<Group>> twins =
                groups.start(2, client -> world(clients.both().get(client), 1, 2));
        Eventually.until("the files of both", () -> files(clients).size() >= 4);
        List<String> seen = files(clients);
        assertThat(twins)
                .allSatisfy(twin -> assertThatThrownBy(() -> TcpGroups.await(twin))
                        .hasMessageContaining("two processes have rank 1"));

        // As if both had been killed.
        for (String name : seen) {
            Files.writeString(clients.truth(MEETING).resolve(name), "a card\n");
        }
        close(groups.join(2, rank -> world(clients.both().get(rank), rank, 2)));
        assertThat(files(clients)).isEmpty();
    }

    private static Group world(Client client, int rank, int size) {
        return Group.world(TcpGroups.onLoopback(Fixtures.settings(
                "HINTIO_RENDEZVOUS", client.path(MEETING).toString(),
                "HINTIO_RANK", Integer.toString(rank),
                "HINTIO_RANKS", Integer.toString(size))));
    }

    private static void close(List<Group> ranks) {
        Mono.when(ranks.stream()
                        .map(rank -> rank.barrier().then(rank.closeAsync()))
                        .toList())
                .block(Eventually.PATIENCE);
    }

    private static List<String> files(Clients clients) {
        String[] names = clients.truth(MEETING).toFile().list();
        return names == null ? List.of() : List.of(names);
    }
}
