package io.hintio.storage;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED_ON_A;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import reactor.core.publisher.Flux;

/** Races in which the cache of Ceph's own client, in {@code ceph-fuse} or in the library, gives wrong bytes. */
class CephCacheTest {
    private static final int TRIALS = Effort.of(100, 1000);
    private static final int BLOCK = 100_000;

    @OnStorage(
            value = {CEPHFS, CEPHFS_CACHED},
            inLongRun = {},
            unmounted = CEPHFS_UNMOUNTED_ON_A,
            drivers = "posix")
    void aLockShowsWhatAnotherClientWroteJustAheadOfARead(Clients clients) throws IOException {
        for (int trial = 0; trial < TRIALS; trial++) {
            String name = "file-" + trial;
            Files.write(clients.truth(name), new byte[2 * BLOCK]);
            try (BlockingFile reader =
                    BlockingFile.openUnbuffered(clients.a().io(), clients.a().path(name), READ, Info.empty())) {
                // The writer's open recalls the reader's right to cache, in some trials while the read is under way.
                CompletableFuture<Long> write = clients.b()
                        .alone(name, WRITE, Info.empty(), file -> file.write(BLOCK, ByteBuffer.wrap(block(1))))
                        .toFuture();
                LockSupport.parkNanos(trial % 10 * 200_000L);
                reader.read(0, ByteBuffer.allocate(BLOCK));
                write.join();

                ByteBuffer seen = ByteBuffer.allocate(BLOCK);
                assertThat(reader.tryLock(BLOCK, BLOCK, false)).isTrue();
                reader.read(BLOCK, seen);
                assertSame("the reader's block", seen.array(), block(1));
            }
        }
    }

    @OnStorage(
            value = CEPHFS,
            inLongRun = {},
            unmounted = CEPHFS_UNMOUNTED_ON_A,
            drivers = {"posix", "nio"})
    void aReadAcrossTheEndOfAGrowingFileGivesTheBytesAtItsOffset(Clients clients) throws IOException {
        Files.createFile(clients.truth("file"));
        ParallelFile reader = clients.a().open("file", READ);
        ParallelFile writer = clients.b().open("file", WRITE);
        int blocks = 2 * TRIALS;
        CompletableFuture<Void> written = Flux.range(0, blocks)
                .concatMap(index -> writer.write((long) index * BLOCK, ByteBuffer.wrap(block(index))))
                .then(writer.close())
                .toFuture();

        while (!written.isDone()) {
            int last = (int) Math.max(0, reader.size().block(Eventually.PATIENCE) / BLOCK - 1);
            ByteBuffer seen = ByteBuffer.allocate(8 * BLOCK);
            if (reader.read((long) last * BLOCK, seen).block(Eventually.PATIENCE) > 0) {
                assertSame("block " + last, Arrays.copyOf(seen.array(), 1), Arrays.copyOf(block(last), 1));
            }
        }
        written.join();
        reader.close().block();
    }

    private static byte[] block(int mark) {
        byte[] bytes = new byte[BLOCK];
        Arrays.fill(bytes, (byte) mark);
        return bytes;
    }
}
