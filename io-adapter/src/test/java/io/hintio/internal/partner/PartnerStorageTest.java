package io.hintio.internal.partner;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How the I/O of copies and seals uses the drivers, the mounts and the device's lock. */
class PartnerStorageTest extends PairedDevices {
    @Test
    void copiesCountInTheStats() {
        write("local:a", REPLACE, COPY, OLD);
        Stats stats = io.stats();
        assertThat(stats.mounts().stream()
                        .mapToLong(mount -> mount.writtenBytes())
                        .sum())
                .isBetween(2L * OLD.length, 2L * OLD.length + 4096);
        assertThat(stats.openFiles()).isZero();
    }

    @Test
    void theSitesHintsDoNotApplyToTheReservedFiles() throws IOException {
        Path hints = Files.writeString(root.resolve("hints"), "file_perm 0444\nhintio_keep_open 1h\n");
        useMaps(
                "*:* own",
                "*:own *:partner",
                "ROMIO_HINTS",
                hints.toString(),
                "HINTIO_HINTS",
                "*/.hintio/*:hintio_driver=absent");
        write("local:a", REPLACE, COPY.with("file_perm", "0644"), OLD);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        write("local:a", REPLACE, COPY, NEW);
        assertThat(Files.getPosixFilePermissions(
                        reservedFiles(partner, "copies").get(0)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        flipByte(own.resolve("a"), 0);
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
    }

    @Test
    void aBlockingCallerMakesCopiesAtItsSyncAndItsClose() throws IOException {
        try (BlockingFile file = BlockingFile.open(io, "local:a", REWRITE, COPY)) {
            file.write(0, ByteBuffer.wrap(OLD));
            file.sync();
            assertThat(Files.readAllBytes(reservedFiles(partner, "copies").get(0)))
                    .endsWith(OLD);
            file.write(0, ByteBuffer.wrap(NEW));
        }
        wipe(own);
        BlockingFile.open(io, "local:a", Mode.READ, COPY).close();
        assertThat(own.resolve("a")).hasBinaryContent(NEW);
    }

    @Test
    void aCloseWaitsForTheCopiesOfEarlierSyncs() throws IOException {
        ParallelFile file = io.open("local:a", REWRITE, COPY).block();
        Mono.when(file.write(0, ByteBuffer.wrap(NEW)), file.sync(), file.sync(), file.close())
                .block();
        assertThat(Files.readAllBytes(reservedFiles(own, "seals").get(0))).containsSequence('C', 'U', 'R', 'R');
        assertThat(reservedFiles(partner, "work")).isEmpty();
    }

    @Test
    void twoInstancesWithOneThreadShareADevice() throws IOException {
        useMaps("*:* own", "*:own *:partner", "HINTIO_THREADS", "1");
        try (HintIO other = HintIO.builder()
                .settings(Settings.of(variables()).with("HINTIO_THREADS", "1"))
                .build()) {
            Flux.range(0, 20)
                    .flatMap(i -> (i % 2 == 0 ? io : other)
                            .withFile("local:" + i, REPLACE, COPY, file -> file.write(0, ByteBuffer.allocate(i))))
                    .blockLast();
        }
        assertThat(reservedFiles(own, "seals"))
                .hasSize(20)
                .allSatisfy(seal -> assertThat(Files.readAllBytes(seal)).containsSequence('C', 'U', 'R', 'R'));
        assertThat(reservedFiles(own, "work")).isEmpty();
    }

    @Test
    void aWriterThatWaitsForAnotherProcesssLockHoldsUpNoReader() throws Exception {
        useMaps("*:* own", "*:own *:partner", "HINTIO_THREADS", "2");
        write("local:a", REPLACE, COPY, OLD);
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Process holder = new ProcessBuilder(
                        java.toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        LockHolder.class.getName(),
                        own.resolve(".hintio/lock").toString())
                .start();
        try {
            assertThat(holder.getInputStream().read()).isEqualTo('L');
            CompletableFuture<Long> written = io.withFile(
                            "local:a", Mode.WRITE, COPY, file -> file.write(0, ByteBuffer.wrap(NEW)))
                    .toFuture();
            Mono.delay(Duration.ofMillis(300)).block();
            assertThat(read("local:a", COPY)).isEqualTo(OLD);
            assertThat(written).isNotDone();
            holder.getOutputStream().close();
            assertThat(written).succeedsWithin(Duration.ofSeconds(30));
        } finally {
            holder.destroyForcibly();
        }
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
    }

    @Test
    void aHungPartnerHoldsUpNothingOnOtherStorage() throws IOException {
        try (SlowFs slow = SlowFs.mount(root, Duration.ZERO)) {
            useMaps("*:* own", "*:own *:" + slow.path(), "HINTIO_THREADS", "4");
            write("local:a", REPLACE, COPY, OLD);
            slow.stop();
            CompletableFuture<Long> written = Flux.range(0, 40)
                    .flatMap(i ->
                            io.withFile("local:" + i, REPLACE, COPY, file -> file.write(0, ByteBuffer.allocate(1))))
                    .count()
                    .toFuture();
            Mono.delay(Duration.ofMillis(500)).block();
            Mono<Long> healthy = io.withFile(own.resolve("a"), Mode.READ, file -> file.read(0, ByteBuffer.allocate(9)));
            assertThat(healthy.block(Duration.ofSeconds(20))).isEqualTo(9);
            assertThat(written).isNotDone();
            slow.resume();
            assertThat(written).succeedsWithin(Duration.ofSeconds(60)).isEqualTo(40L);
        }
    }

    @Test
    void closingTheInstanceStillRetiresAScratchFilesCopy() throws IOException {
        io.open("local:a", REWRITE.and(Mode.DELETE_ON_CLOSE), COPY)
                .flatMap(file -> file.sync())
                .block();
        assertThat(reservedFiles(partner, "copies")).hasSize(1);
        io.close();
        assertThat(reservedFiles(partner, "copies")).isEmpty();
        assertThat(reservedFiles(own, "work")).isEmpty();
    }

    /** Locks as released versions do, until its input ends. */
    static final class LockHolder {
        public static void main(String[] args) throws IOException {
            try (FileChannel channel = FileChannel.open(Path.of(args[0]), WRITE)) {
                channel.lock();
                System.out.print('L');
                System.out.flush();
                System.in.readAllBytes();
            }
        }
    }
}
