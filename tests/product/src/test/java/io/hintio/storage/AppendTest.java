package io.hintio.storage;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED_ON_A;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS4;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.provider.HintPaths;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Appenders on two hosts keep each other's records. */
class AppendTest {
    private static final int RECORDS = Effort.of(15, 500);

    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            value = {CEPHFS, CEPHFS_CACHED, NFS4_NOCTO, NFS3},
            everyClient = true,
            drivers = "uring")
    @interface WhereLocksWork {}

    enum Api {
        BLOCKING,
        PROVIDER,
        REACTIVE;

        void append(Client client, List<String> records) throws IOException {
            Path log = client.path("log");
            switch (this) {
                case BLOCKING -> {
                    try (BlockingFile file = BlockingFile.open(client.io(), log, WRITE.and(APPEND), Info.empty())) {
                        records.forEach(record -> appendNow(file, record + "\n"));
                    }
                }
                case PROVIDER -> {
                    try (OutputStream out =
                            Files.newOutputStream(HintPaths.wrap(log, client.io()), StandardOpenOption.APPEND)) {
                        for (String record : records) {
                            out.write(Contents.text(record + "\n").array());
                            out.flush();
                        }
                    }
                }
                case REACTIVE ->
                    client.alone(
                                    "log",
                                    WRITE.and(APPEND),
                                    Info.empty(),
                                    file -> Flux.fromIterable(records)
                                            .concatMap(record ->
                                                    file.write(Flux.just(Contents.text(record), Contents.text("\n"))))
                                            .then())
                            .block();
            }
        }
    }

    @WhereLocksWork
    void appendersAtOnceKeepEveryRecordInItsOrder(Clients clients, Api api) throws IOException {
        assertAllAreKept(clients, api);
    }

    /** The JDK's locks belong to the process, so an NFS server would take this test's two clients for one holder. */
    @OnStorage(value = CEPHFS_CACHED, inLongRun = CEPHFS, everyClient = true, drivers = "nio")
    void soTheyDoWithTheJdksLocks(Clients clients, Api api) throws IOException {
        assertAllAreKept(clients, api);
    }

    /** A refresh must not close a descriptor of the file, which would drop the lock. */
    @OnStorage(value = CEPHFS_CACHED, inLongRun = CEPHFS, everyClient = true, drivers = "nio")
    void aLockOfTheJdksOutlastsTheRefreshThatFollowsIt(Clients clients) throws IOException {
        Files.createFile(clients.truth("log"));
        try (BlockingFile a = open(clients.a());
                BlockingFile b = open(clients.b())) {
            assertThat(a.tryLock(0, 1, true)).isTrue();

            assertThat(b.tryLock(0, 1, true)).isFalse();
        }
    }

    @OnStorage(
            value = CEPHFS_UNMOUNTED_ON_A,
            inLongRun = {})
    void anAppenderWithoutAMountTakesTurnsWithOneThatHasOne(Clients clients) throws IOException {
        assertAllAreKept(clients, Api.BLOCKING);
    }

    @OnStorage(value = CEPHFS, unmounted = CEPHFS_UNMOUNTED_ON_A, everyClient = true, drivers = "uring")
    void threadsThatShareAnUnbufferedFileKeepEveryRecord(Clients clients) throws IOException {
        Files.createFile(clients.truth("log"));

        clients.each(client -> Mono.using(
                        () -> BlockingFile.openUnbuffered(
                                client.io(), client.path("log"), WRITE.and(APPEND), Info.empty()),
                        file -> Flux.fromIterable(recordsOf(client))
                                .flatMap(record -> Mono.fromRunnable(() -> appendNow(file, record + "\n"))
                                        .subscribeOn(Schedulers.boundedElastic()))
                                .then(),
                        BlockingFile::close)
                .subscribeOn(Schedulers.boundedElastic()));

        assertThat(Files.readAllLines(clients.truth("log")))
                .containsExactlyInAnyOrderElementsOf(clients.both().stream()
                        .flatMap(client -> recordsOf(client).stream())
                        .toList());
    }

    @WhereLocksWork
    void appendersInTurnFindTheOthersEnd(Clients clients) throws IOException {
        Files.createFile(clients.truth("log"));
        try (BlockingFile a = open(clients.a());
                BlockingFile b = open(clients.b())) {
            for (int round = 0; round < 3; round++) {
                appendNow(a, "a");
                appendNow(b, "b");
            }
        }

        assertThat(clients.stored("log")).asString().isEqualTo("ababab");
    }

    @WhereLocksWork
    void theHolderOfALockOnTheWholeFileAppendsAndKeepsItsLock(Clients clients) throws IOException {
        Files.createFile(clients.truth("log"));
        try (BlockingFile a = open(clients.a());
                BlockingFile b = open(clients.b())) {
            assertThat(a.tryLock(0, Long.MAX_VALUE, true)).isTrue();
            appendNow(a, "a");
            assertThat(b.tryLock(Long.MAX_VALUE - 1, 1, true)).isFalse();
            a.unlock(0, Long.MAX_VALUE);
            appendNow(b, "b");
            appendNow(a, "a");
        }

        assertThat(clients.stored("log")).asString().isEqualTo("aba");
    }

    @OnStorage(
            value = {CEPHFS, NFS4},
            inLongRun = {},
            drivers = "uring")
    void anAppendDoesNotWaitForALockThatItsOwnProgramHolds(Clients clients) throws IOException {
        Path log = HintPaths.wrap(
                Files.createFile(clients.a().path("log")), clients.a().io());
        try (BlockingFile b = open(clients.b())) {
            try (FileChannel guard = FileChannel.open(log, StandardOpenOption.WRITE)) {
                guard.lock();

                Files.writeString(log, "a", StandardOpenOption.APPEND);

                assertThat(b.tryLock(Long.MAX_VALUE - 1, 1, true)).isFalse();
            }
            appendNow(b, "b");
        }

        assertThat(clients.stored("log")).asString().isEqualTo("ab");
    }

    @OnStorage(
            value = {CEPHFS, NFS4},
            inLongRun = {},
            drivers = "uring")
    void aStreamWaitsForAnotherHostsStreamUntilThatIsCancelled(Clients clients) {
        ParallelFile a = clients.a().open("log", WRITE.and(CREATE, APPEND));
        ParallelFile b = clients.b().open("log", WRITE.and(APPEND));
        CompletableFuture<Void> begun = new CompletableFuture<>();
        Disposable endless = a.write(Flux.<ByteBuffer>never().doOnSubscribe(subscription -> begun.complete(null)))
                .subscribe();
        assertThat(begun).succeedsWithin(Eventually.PATIENCE);

        Disposable impatient = b.write(Mono.just(Contents.text("never"))).subscribe();
        CompletableFuture<Long> patient = b.write(Mono.just(Contents.text("b"))).toFuture();
        assertThat(Eventually.within(Duration.ofMillis(200), patient::isDone)).isFalse();
        impatient.dispose();
        endless.dispose();

        assertThat(patient).succeedsWithin(Eventually.PATIENCE);
        b.close().then(a.abort()).block();
        assertThat(clients.stored("log")).asString().isEqualTo("b");
    }

    private static void assertAllAreKept(Clients clients, Api api) throws IOException {
        Files.createFile(clients.truth("log"));

        clients.each(client -> Mono.fromCallable(() -> {
                    api.append(client, recordsOf(client));
                    return client;
                })
                .subscribeOn(Schedulers.boundedElastic()));

        List<String> lines = Files.readAllLines(clients.truth("log"));
        for (Client client : clients.both()) {
            assertThat(lines)
                    .filteredOn(line -> line.startsWith(client.rank() + ":"))
                    .isEqualTo(recordsOf(client));
        }
        assertThat(lines).hasSize(2 * RECORDS);
    }

    private static List<String> recordsOf(Client client) {
        return IntStream.range(0, RECORDS)
                .mapToObj(index -> client.rank() + ":" + index)
                .toList();
    }

    private static BlockingFile open(Client client) {
        return BlockingFile.open(client.io(), client.path("log"), READ_WRITE.and(APPEND), Info.empty());
    }

    private static void appendNow(BlockingFile file, String record) {
        file.write(0, Contents.text(record));
        file.flush();
    }
}
