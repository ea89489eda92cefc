package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED_ON_A;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.OnStorage;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** Two hosts publish under one name at the same moment, and exactly one of them wins. */
class PublishingTest {
    private static final int ROUNDS = Effort.of(8, 300);

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A)
    void exactlyOneRenameIfAbsentWins(Clients clients) {
        for (int round = 0; round < ROUNDS; round++) {
            String name = "commit-" + round;
            clients.both()
                    .forEach(client -> client.write(name + "." + client.rank(), WRITE.and(CREATE), markOf(client)));

            int winner = winnerOf(
                    clients,
                    client -> client.io().renameIfAbsent(client.path(name + "." + client.rank()), client.path(name)));

            assertThat(clients.stored(name)).containsExactly(winner);
            assertThat(clients.storedNames())
                    .contains(name + "." + (1 - winner))
                    .doesNotContain(name + "." + winner);
        }
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A, drivers = "uring")
    void exactlyOneHostTakesAFileToANameOfItsOwn(Clients clients) {
        // Few rounds, since an idle Ceph takes five seconds to settle each.
        for (int round = 0; round < Effort.of(4, 20); round++) {
            String name = "job-" + round;
            clients.a().write(name, WRITE.and(CREATE), new byte[] {1});
            clients.both().forEach(client -> client.read(name));

            List<Signal<Void>> outcomes = clients.outcomes(
                    client -> client.io().renameIfAbsent(client.path(name), client.path(name + "." + client.rank())));

            assertThat(outcomes).filteredOn(Signal::isOnError).hasSize(1);
            assertThat(clients.storedNames())
                    .filteredOn(stored -> stored.matches("\\.?" + name + "(\\..*)?"))
                    .containsExactly(name + "." + (outcomes.get(0).isOnError() ? 1 : 0));
        }
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A, drivers = "uring")
    void aRenameTakesTheFileThatHasTheOldNameNow(Clients clients) {
        Client a = clients.a();
        Client b = clients.b();
        a.write("log", WRITE.and(CREATE), new byte[] {1});
        b.read("log");
        a.io().rename(a.path("log"), a.path("first")).block();
        a.write("log", WRITE.and(CREATE), new byte[] {2, 3});

        b.io().renameIfAbsent(b.path("log"), b.path("second")).block();

        assertThat(clients.storedNames()).containsExactlyInAnyOrder("first", "second");
        assertThat(clients.stored("second")).containsExactly(2, 3);
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A)
    void exactlyOneExclusiveReplaceWins(Clients clients) {
        for (int round = 0; round < ROUNDS; round++) {
            String name = "commit-" + round;
            List<ParallelFile> files = clients.each(client -> client.io()
                    .open(client.path(name), WRITE.and(REPLACE, EXCLUSIVE))
                    .delayUntil(file ->
                            file.write(0, ByteBuffer.wrap(markOf(client))).then(file.sync())));

            int winner = winnerOf(clients, client -> files.get(client.rank()).close());

            assertThat(clients.stored(name)).containsExactly(winner);
        }
        assertThat(clients.storedNames()).hasSize(ROUNDS);
    }

    /** The claim of a name rests on this, and so does Hadoop's rename of a directory. */
    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A, drivers = "uring")
    void exactlyOneHostMakesADirectory(Clients clients) {
        for (int round = 0; round < 4 * ROUNDS; round++) {
            String name = "directory-" + round;

            winnerOf(clients, client -> client.io().createDirectory(client.path(name), 0755));
        }
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A, drivers = "uring")
    void exactlyOneExclusiveCreateWins(Clients clients) {
        for (int round = 0; round < 4 * ROUNDS; round++) {
            String name = "file-" + round;

            int winner = winnerOf(
                    clients,
                    client -> client.alone(
                                    name,
                                    WRITE.and(CREATE, EXCLUSIVE),
                                    Info.empty(),
                                    file -> file.write(0, ByteBuffer.wrap(markOf(client))))
                            .then());

            assertThat(clients.stored(name)).containsExactly(winner);
        }
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED_ON_A)
    void aNameThatTheOtherHostHasFreedCanBePublishedAgain(Clients clients) {
        Client b = clients.b();
        b.write("name", WRITE.and(REPLACE, EXCLUSIVE), new byte[] {1});
        clients.a().io().delete(clients.a().path("name")).block();

        b.write("name", WRITE.and(REPLACE, EXCLUSIVE), new byte[] {2, 3});

        assertThat(clients.a().read("name")).containsExactly(2, 3);
    }

    private static byte[] markOf(Client client) {
        return new byte[] {(byte) client.rank()};
    }

    private static int winnerOf(Clients clients, Function<Client, Mono<Void>> publish) {
        List<Signal<Void>> outcomes = clients.outcomes(publish);
        assertThat(outcomes)
                .filteredOn(Signal::isOnError)
                .singleElement()
                .as("the loser of %s", outcomes)
                .returns(ErrorClass.FILE_EXISTS, loser -> ((HintIOException) loser.getThrowable()).errorClass());
        return outcomes.get(0).isOnError() ? 1 : 0;
    }
}
