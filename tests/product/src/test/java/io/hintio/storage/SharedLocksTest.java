package io.hintio.storage;

import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED_ON_B;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS4;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sieved writes and atomic mode, where a lock excludes every host. */
class SharedLocksTest {
    private static final int ROUNDS = Effort.of(4, 50);

    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            everyClient = true,
            value = {CEPHFS, CEPHFS_CACHED, NFS4, NFS3, NFS4_NOCTO},
            unmounted = CEPHFS_UNMOUNTED_ON_B,
            drivers = {"uring", "posix"})
    @interface WhereLocksAreShared {}

    @WhereLocksAreShared
    void sievedWritesInTurnKeepTheBytesThatTheOtherClientJustWrote(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));
        List<ParallelFile> files = clients.both().stream()
                .map(client -> client.open("file", READ_WRITE, "romio_ds_write", "enable"))
                .toList();

        for (int round = 1; round <= ROUNDS; round++) {
            for (Client client : clients.both()) {
                files.get(client.rank())
                        .write(Blocks.view(client), Blocks.share(client, round))
                        .block();
            }
        }
        files.forEach(file -> file.close().block());

        assertSame("the server's file", clients.stored("file"), Blocks.whole(ROUNDS));
        files.forEach(SharedLocksTest::assertSieved);
    }

    @WhereLocksAreShared
    void sievedWritesAtOnceLoseNothing(Clients clients) throws IOException {
        Files.createFile(clients.truth("file"));
        Info smallWindows = Info.of("romio_ds_write", "enable", "ind_wr_buffer_size", "15000");

        List<ParallelFile> files = clients.onFile(
                "file",
                READ_WRITE,
                smallWindows,
                (client, file) -> Flux.range(1, ROUNDS)
                        .concatMap(round -> file.write(Blocks.view(client), Blocks.share(client, round)))
                        .then(Mono.just(file)));

        assertSame("the server's file", clients.stored("file"), Blocks.whole(ROUNDS));
        files.forEach(SharedLocksTest::assertSieved);
    }

    @WhereLocksAreShared
    void aSievedWriteWaitsForAnotherHostsLockAndKeepsWhatWasWrittenUnderIt(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));
        ParallelFile file = clients.b().open("file", READ_WRITE, "romio_ds_write", "enable");
        Contents.of(file).block();
        CompletableFuture<Long> write;

        try (FileChannel other = FileChannel.open(clients.a().path("file"), StandardOpenOption.WRITE)) {
            other.lock();
            write = file.write(Blocks.view(1), Blocks.share(clients.b(), 1)).toFuture();
            assertThat(Eventually.within(Duration.ofMillis(200), write::isDone))
                    .as("whether the write passed the lock")
                    .isFalse();
            other.write(ByteBuffer.wrap(Blocks.whole(1)), 0);
            other.force(false);
        }

        assertThat(write).succeedsWithin(Eventually.PATIENCE);
        file.close().block();
        assertSame("the server's file", clients.stored("file"), Blocks.whole(1));
    }

    @WhereLocksAreShared
    void inAtomicModeAWriteIsSeenWithNoSync(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));

        List<byte[]> seen = clients.onFile(
                "file",
                READ_WRITE,
                (client, file) -> file.setAtomic(true)
                        .then(Contents.of(file))
                        .then(client.group().barrier())
                        .then(file.write(Blocks.view(client), Blocks.share(client, 1)))
                        .then(client.group().barrier())
                        .then(Contents.of(file)));

        seen.forEach(bytes -> assertSame("a rank's file", bytes, Blocks.whole(1)));
        assertSame("the server's file", clients.stored("file"), Blocks.whole(1));
    }

    @WhereLocksAreShared
    void inAtomicModeOverlappingWritesAreNeverMixed(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));

        List<List<byte[]>> seen = clients.onFile(
                "file",
                READ_WRITE,
                (client, file) -> file.setAtomic(true)
                        .thenMany(Flux.range(1, ROUNDS))
                        .concatMap(round -> file.write(Blocks.view(0), Blocks.share(client, round))
                                .then(Contents.of(file, Blocks.view(0))))
                        .collectList());

        for (byte[] bytes : seen.stream().flatMap(List::stream).toList()) {
            byte[] uniform = new byte[Blocks.SHARE];
            Arrays.fill(uniform, bytes[0]);
            assertSame("a read", bytes, uniform);
        }
    }

    private static void assertSieved(ParallelFile file) {
        assertThat(file.stats().writes().movedBytes())
                .as("the bytes written, gaps included")
                .isGreaterThan(file.stats().writes().requestedBytes());
    }
}
