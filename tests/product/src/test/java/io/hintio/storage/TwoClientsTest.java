package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED_ON_A;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED_ON_B;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a job does from start to end, with each rank on its own client. The other classes take one rule at a time. */
class TwoClientsTest {
    private static final Info TWO_AGGREGATORS = Info.of("cb_nodes", "2");

    enum Way {
        COLLECTIVE,
        INDEPENDENT,
        SIEVED
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void interleavedWritesReachTheServerAndBothClients(Clients clients, Way way) {
        Info info = way == Way.SIEVED ? Info.of("romio_ds_write", "enable") : TWO_AGGREGATORS;

        clients.onFile(
                "file",
                READ_WRITE.and(CREATE),
                info,
                (client, file) -> way == Way.COLLECTIVE
                        ? file.writeAll(Blocks.view(client), Blocks.share(client, 0))
                        : file.write(Blocks.view(client), Blocks.share(client, 0)));

        assertSame("the server's file", clients.stored("file"), Blocks.whole(0));
        for (byte[] seen : clients.each(client -> client.alone("file", READ, Info.empty(), Contents::of))) {
            assertSame("a client's file", seen, Blocks.whole(0));
        }
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void syncShowsTheOtherRanksWritesRoundAfterRound(Clients clients) {
        List<List<byte[]>> seen = clients.onFile(
                "file",
                READ_WRITE.and(CREATE),
                (client, file) -> Flux.range(0, 3)
                        .concatMap(round -> file.writeAll(Blocks.view(client), Blocks.share(client, round))
                                .then(file.sync())
                                .then(client.group().barrier())
                                .then(file.sync())
                                .then(Contents.of(file, Blocks.view(1 - client.rank())))
                                .delayUntil(bytes -> client.group().barrier()))
                        .collectList());

        for (int rank = 0; rank < 2; rank++) {
            for (int round = 0; round < 3; round++) {
                assertSame("what rank " + rank + " read", seen.get(rank).get(round), Blocks.share(1 - rank, round));
            }
        }
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void syncShowsTheSizeThatTheOtherRankGaveTheFile(Clients clients) {
        List<Long> sizes = clients.onFile(
                "file",
                READ_WRITE.and(CREATE),
                (client, file) -> file.size()
                        .then(client.group().barrier())
                        .then(client.rank() == 0 ? file.write(0, Blocks.share(client, 0)) : Mono.empty())
                        .then(file.sync())
                        .then(client.group().barrier())
                        .then(file.sync())
                        .then(file.size()));

        assertThat(sizes).containsOnly((long) Blocks.SHARE);
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void aGroupCreatesAFileThatBothRanksSawMissing(Clients clients) {
        for (int round = 0; round < 5; round++) {
            String name = "file" + round;
            for (Client client : clients.both()) {
                assertThat(client.sees(name)).isFalse();
            }

            writeAll(clients, name, WRITE.and(CREATE), Info.empty(), round);

            assertSame(name, clients.stored(name), Blocks.whole(round));
        }
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void everyRankReadsEachReplacement(Clients clients) {
        for (int round = 0; round < 4; round++) {
            writeAll(clients, "file", WRITE.and(REPLACE), Info.empty(), round);

            for (byte[] seen : clients.onFile("file", READ, (client, file) -> Contents.of(file))) {
                assertSame("a rank's file in round " + round, seen, Blocks.whole(round));
            }
            assertSame("the server's file", clients.stored("file"), Blocks.whole(round));
        }
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void aDeletedFileIsCreatedAgainWhole(Clients clients) {
        for (int round = 0; round < 3; round++) {
            writeAll(clients, "file", WRITE.and(CREATE), TWO_AGGREGATORS, round);

            assertSame("the server's file in round " + round, clients.stored("file"), Blocks.whole(round));
            clients.a().io().delete(clients.a().path("file").toString()).block();
        }
    }

    @OnStorage(
            everyClient = true,
            unmounted = {CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B})
    void orderedAppendsAlternate(Clients clients) {
        clients.onFile(
                "log",
                WRITE.and(CREATE),
                (client, file) -> Flux.range(0, 20)
                        .concatMap(
                                line -> file.sharedPointer().writeOrdered(Contents.text("rank" + client.rank() + "\n")))
                        .then());

        assertThat(clients.stored("log")).asString().isEqualTo("rank0\nrank1\n".repeat(20));
    }

    private static void writeAll(Clients clients, String name, Modes mode, Info info, int round) {
        clients.onFile(
                name, mode, info, (client, file) -> file.writeAll(Blocks.view(client), Blocks.share(client, round)));
    }
}
