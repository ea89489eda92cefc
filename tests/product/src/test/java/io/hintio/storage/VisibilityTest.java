package io.hintio.storage;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.UNIQUE_OPEN;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_LOCAL_LOCK;
import static io.hintio.testing.Storage.NFS3_NOCTO;
import static io.hintio.testing.Storage.NFS3_NOLOCK;
import static io.hintio.testing.Storage.NFS4;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Fixtures;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * MPI-IO's rule of consistency. Client a changes a file that client b has read, and so holds in its cache. The file
 * is there before either looks, so that no remembered name can be at fault.
 */
class VisibilityTest {
    private static final byte[] FIRST = Fixtures.randomBytes(10_000, 0);
    /** Overwritten with the size unchanged, twice running; then grown; then cut. */
    private static final List<byte[]> VERSIONS = List.of(
            Fixtures.randomBytes(10_000, 1),
            Fixtures.randomBytes(10_000, 2),
            Fixtures.randomBytes(30_000, 3),
            Fixtures.randomBytes(5_000, 4));

    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            everyClient = true,
            value = {CEPHFS, CEPHFS_CACHED, NFS4, NFS4_NOCTO, NFS3_NOCTO, NFS3_NOLOCK},
            inLongRun = {NFS3, NFS3_LOCAL_LOCK})
    @interface OnEveryKindOfCache {}

    /** Either may refresh a cache for the other, so each must be right when it comes first. */
    enum Asking {
        BYTES,
        SIZE;

        Mono<byte[]> ask(ParallelFile file) {
            return this == BYTES ? Contents.of(file) : file.size().map(size -> new byte[size.intValue()]);
        }

        void check(byte[] answer, byte[] version) {
            if (this == BYTES) {
                assertSame("the file on client b", answer, version);
            } else {
                assertThat(answer.length).as("the size on client b").isEqualTo(version.length);
            }
        }
    }

    @OnEveryKindOfCache
    void afterSyncBarrierAndSyncARankSeesTheOthersChange(Clients clients, Asking asking) throws IOException {
        Files.write(clients.truth("file"), FIRST);

        List<byte[]> answers = clients.onFile(
                        "file",
                        READ_WRITE,
                        (client, file) -> Flux.fromIterable(VERSIONS)
                                .concatMap(version -> Contents.of(file)
                                        .then(client.group().barrier())
                                        .then(
                                                version.length < FIRST.length
                                                        ? file.setSize(version.length)
                                                        : Mono.empty())
                                        .then(
                                                client.rank() == 0
                                                        ? file.write(0, ByteBuffer.wrap(version))
                                                        : Mono.empty())
                                        .then(file.sync())
                                        .then(client.group().barrier())
                                        .then(file.sync())
                                        .then(asking.ask(file)))
                                .collectList())
                .get(1);

        for (int round = 0; round < VERSIONS.size(); round++) {
            asking.check(answers.get(round), VERSIONS.get(round));
        }
    }

    @OnEveryKindOfCache
    void afterBothSyncALoneHandleSeesAnothersChange(Clients clients, Asking asking) throws IOException {
        Files.write(clients.truth("file"), FIRST);
        ParallelFile writer = clients.a().open("file", READ_WRITE);
        ParallelFile reader = clients.b().open("file", READ_WRITE);

        for (byte[] version : VERSIONS) {
            Contents.of(reader).block();
            change(writer, version).then(writer.sync()).then(reader.sync()).block();

            asking.check(asking.ask(reader).block(), version);
        }
    }

    /** The reader's client knows only the old size, and finds bytes beyond it on the server. */
    @OnEveryKindOfCache
    void aReadPastTheKnownEndOfAGrowingFileGivesItsBytesOrNone(Clients clients) throws IOException {
        Files.createFile(clients.truth("file"));
        ParallelFile writer = clients.a().open("file", READ_WRITE);
        ParallelFile reader = clients.b().open("file", READ_WRITE);
        int size = 0;

        for (int beyond : new int[] {1, 2, 5, 1000, 9000}) {
            assertThat(reader.sync().then(reader.size()).block()).isEqualTo(size);
            writer.write(size, ByteBuffer.wrap(FIRST)).block();
            ByteBuffer seen = ByteBuffer.allocate(100);

            reader.read(size + beyond, seen).block();

            assertThat(seen.flip()).isIn(ByteBuffer.allocate(0), ByteBuffer.wrap(FIRST, beyond, 100));
            writer.sync().block();
            size += FIRST.length;
        }
    }

    /** A blocking caller's size may be asked on its own thread, by another path than the loop's. */
    @OnEveryKindOfCache
    void afterBothSyncABlockingCallerSeesTheSize(Clients clients) throws IOException {
        Files.write(clients.truth("file"), FIRST);
        ParallelFile writer = clients.a().open("file", READ_WRITE);

        try (BlockingFile reader =
                BlockingFile.openUnbuffered(clients.b().io(), clients.b().path("file"), READ_WRITE, Info.empty())) {
            for (byte[] version : VERSIONS) {
                change(writer, version).then(writer.sync()).block();
                reader.sync();

                assertThat(reader.size()).isEqualTo(version.length);
            }
        }
    }

    @OnEveryKindOfCache
    void afterCloseAnOpenSeesTheChange(Clients clients, Asking asking) throws IOException {
        Files.write(clients.truth("file"), FIRST);

        for (byte[] version : VERSIONS) {
            clients.b().read("file");
            clients.a()
                    .alone("file", WRITE, Info.empty(), file -> change(file, version))
                    .block();

            asking.check(
                    clients.b().alone("file", READ, Info.empty(), asking::ask).block(), version);
        }
    }

    /** The turns follow each other so closely that the server gives several of them one time. */
    @OnStorage(
            everyClient = true,
            value = {CEPHFS_CACHED, NFS4_NOCTO, NFS3_NOCTO},
            inLongRun = {NFS3, NFS4})
    void hostsThatTakeTurnsAsTheOnlyOpenerSeeAndKeepEachOthersBytes(Clients clients) throws IOException {
        byte[] due = new byte[200];
        Files.write(clients.truth("file"), due);

        for (int turn = 1; turn <= 100; turn++) {
            Client writer = clients.both().get(turn % 2);
            Client reader = clients.both().get(1 - turn % 2);
            int offset = turn % 2 * 100;
            Arrays.fill(due, offset, offset + 100, (byte) turn);
            try (BlockingFile file =
                    BlockingFile.open(writer.io(), writer.path("file"), WRITE.and(UNIQUE_OPEN), Info.empty())) {
                file.write(offset, ByteBuffer.wrap(due, offset, 100));
            }
            assertSame("the server's file after turn " + turn, clients.stored("file"), due);
            if (turn % 3 == 0) {
                assertSame(
                        "the other client's file after turn " + turn,
                        reader.alone("file", READ.and(UNIQUE_OPEN), Info.empty(), Contents::of)
                                .block(),
                        due);
            }
        }
    }

    @OnEveryKindOfCache
    void afterCloseAGroupsOpenSeesTheChange(Clients clients) throws IOException {
        Files.write(clients.truth("file"), FIRST);

        for (byte[] version : VERSIONS) {
            clients.b().read("file");
            clients.a()
                    .alone("file", WRITE, Info.empty(), file -> change(file, version))
                    .block();

            clients.onFile(
                    "file",
                    READ,
                    (client, file) -> Contents.of(file).doOnNext(bytes -> {
                        assertThat(file.sizeAtOpen()).isEqualTo(version.length);
                        assertSame("the file on rank " + client.rank(), bytes, version);
                    }));
        }
    }

    /** A client that holds a whole page may write all of it back, over its neighbour's newer bytes. */
    @OnEveryKindOfCache
    void writesToPartsOfOnePageFromBothClientsLoseNothing(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));

        clients.onFile(
                "file",
                READ_WRITE,
                (client, file) -> Contents.of(file)
                        .then(client.group().barrier())
                        .then(file.write(Blocks.view(client), Blocks.share(client, 1)))
                        .then(client.group().barrier()));

        assertSame("the server's file", clients.stored("file"), Blocks.whole(1));
    }

    private static Mono<Long> change(ParallelFile file, byte[] version) {
        Mono<Void> cut = version.length < FIRST.length ? file.setSize(version.length) : Mono.empty();
        return cut.then(file.write(0, ByteBuffer.wrap(version)));
    }
}
