package io.hintio.promises;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.channel.BlockingChannel;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.core.Stats;
import io.hintio.testing.Child;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The buffers of callers that block, and their calls on their own threads. */
class BlockingFileTest {
    private static final Info NO_HINTS = Info.empty();

    @TempDir
    Path directory;

    private static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource({"-1", "9223372036854775807"})
    void anAppendIgnoresAnyOffset(long offset) {
        Path log = directory.resolve("log");
        try (HintIO io = Rig.plain("posix");
                BlockingFile file = BlockingFile.open(io, log, WRITE.and(CREATE, APPEND), NO_HINTS)) {
            file.write(0, text("one "));
            file.write(offset, text("two"));
        }

        assertThat(log).hasContent("one two");
    }

    @ParameterizedTest
    @CsvSource({
        "uring, false, 512k, 256M",
        "posix, true, 512k, 256M",
        "posix, true, 1000, 256M",
        "uring, true, 4M, 1M",
        "nio, false, 64k, 256M",
        "nio, true, 512k, 256M"
    })
    void randomCallsGiveTheModelsBytes(String driver, boolean remote, String buffer, String budget) throws IOException {
        Random random = new Random(Effort.SEED);
        byte[] model = new byte[4 << 20];
        int size = 0;
        try (SlowFs slow = remote ? SlowFs.mount(directory, Duration.ZERO) : null;
                HintIO io = Rig.plain(driver, "HINTIO_POOL_SIZE", budget)) {
            Path path = (remote ? slow.path() : directory).resolve("file");
            Info info = Info.of("ind_wr_buffer_size", buffer).with("ind_rd_buffer_size", buffer);
            try (BlockingFile file = BlockingFile.open(io, path, READ_WRITE.and(CREATE), info)) {
                int at = 0;
                boolean writing = true;
                for (int step = 0; step < Effort.of(1500, 100_000); step++) {
                    String where = "seed " + Effort.SEED + ", step " + step;
                    int length = 1 + random.nextInt(1 << random.nextInt(18));
                    writing ^= random.nextInt(15) == 0;
                    at = random.nextInt(12) == 0 || at + length > model.length ? random.nextInt(3 << 20) : at;
                    at = random.nextInt(12) == 0 ? Math.max(0, at - random.nextInt(3000)) : at;
                    ByteBuffer bytes =
                            random.nextBoolean() ? ByteBuffer.allocate(length) : ByteBuffer.allocateDirect(length);
                    int choice = random.nextInt(100);
                    if (choice == 0) {
                        size = random.nextInt(model.length);
                        Arrays.fill(model, size, model.length, (byte) 0);
                        file.setSize(size);
                    } else if (choice < 4) {
                        assertThat(file.size()).as(where).isEqualTo(size);
                    } else if (writing) {
                        System.arraycopy(Fixtures.randomBytes(length, step), 0, model, at, length);
                        file.write(at, bytes.put(0, model, at, length));
                        at += length;
                        size = Math.max(size, at);
                    } else {
                        int count = random.nextBoolean() ? file.read(at, bytes) : file.readAt(at, bytes);
                        assertThat(count == 0).as(where).isEqualTo(at >= size);
                        assertThat(count).as(where).isLessThanOrEqualTo(Math.max(0, size - at));
                        assertThat(bytes.flip()).as(where).isEqualTo(ByteBuffer.wrap(model, at, count));
                        at += count;
                    }
                }
            }
            assertThat(path).hasBinaryContent(Arrays.copyOf(model, size));
            assertThat(io.stats().lentBufferBytes()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"read_mostly", "sequential"})
    void aPassThatUpdatesEachRecordReadsTheFileAboutOnce(String style) throws IOException {
        int records = 3000;
        int stride = 1000;
        Path path = Files.write(directory.resolve("table"), new byte[records * stride]);
        FaultyDriver driver = FaultyDriver.over("posix");
        ByteBuffer record = ByteBuffer.allocate(Long.BYTES);
        try (HintIO io = driver.builder().build();
                BlockingFile file = BlockingFile.open(io, path, READ_WRITE, Info.of("access_style", style))) {
            for (long at = 0; at < records * stride; at += stride) {
                file.read(at, record.clear());
                file.write(at, record.putLong(0, record.getLong(0) + at).clear());
                file.read(at, record.putLong(0, -1).clear());
                assertThat(record.getLong(0)).isEqualTo(at);
            }
        }

        assertThat(driver.calls(DriverCall.Kind.READ).stream()
                        .mapToLong(DriverCall::result)
                        .sum())
                .isLessThan(2L * records * stride);
    }

    @Test
    void aThreadReadsItsOwnWriteWhileAnotherFillsTheBuffers() throws IOException {
        Path path = Files.write(directory.resolve("shared"), new byte[1 << 20]);
        AtomicBoolean over = new AtomicBoolean();
        try (HintIO io = Rig.plain("posix");
                BlockingFile file = BlockingFile.open(io, path, READ_WRITE, NO_HINTS)) {
            CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
                for (ByteBuffer bytes = ByteBuffer.allocate(1); !over.get(); ) {
                    file.read(900_000, bytes.clear());
                    file.read(0, bytes.clear());
                }
            });
            try {
                ByteBuffer value = ByteBuffer.allocate(Long.BYTES);
                for (long round = 1; round <= 50_000; round++) {
                    file.write(0, value.putLong(0, round).clear());
                    file.read(0, value.clear());
                    assertThat(value.getLong(0)).isEqualTo(round);
                }
            } finally {
                over.set(true);
                reader.join();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring", "posix"})
    void callsThatBlockNeedNoEventLoop(String driver) throws IOException {
        Rig.require(driver);
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        CompletableFuture<Void> free = new CompletableFuture<>();
        try (HintIO io = HintIO.builder()
                .vertx(vertx)
                .settings(Fixtures.settings("HINTIO_DRIVERS", driver))
                .build()) {
            vertx.runOnContext(occupied -> free.join());
            try {
                Path path = directory.resolve("made/file");
                io.blocking().createDirectory(path.getParent(), 0755);
                try (BlockingFile file = BlockingFile.open(io, path, READ_WRITE.and(CREATE), NO_HINTS, 0600)) {
                    file.write(0, text("data"));
                    assertThat(file.read(0, ByteBuffer.allocate(9))).isEqualTo(4);
                    assertThat(file.permissionsAtOpen()).hasValue(0600);
                }
                io.blocking().rename(path, path.resolveSibling("moved"));

                assertThat(io.blocking().list(path.getParent()))
                        .map(FileInfo::size)
                        .containsExactly(4L);
                assertThat(io.stats().writes().movedBytes()).isEqualTo(4);
                assertThat(io.stats().openFiles()).isZero();
            } finally {
                free.complete(null);
            }
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void aListingTooLargeForOneCallIsWholeToo() throws IOException {
        for (int i = 0; i < 1500; i++) {
            Files.createFile(directory.resolve("f" + i));
        }
        try (HintIO io = Rig.plain("posix")) {
            assertThat(io.await(io.list(directory).map(FileInfo::path).collectList()))
                    .hasSize(1500)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void onAServerSmallCallsBecomeFewAndRandomOnesStaySmall() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain("posix");
                BlockingFile file = BlockingFile.open(io, slow.resolve("file"), READ_WRITE.and(CREATE), NO_HINTS)) {
            for (int at = 0; at < 8 << 20; at += 512) {
                file.write(at, ByteBuffer.allocate(512));
                file.write(at, ByteBuffer.allocate(0));
            }
            file.flush();
            assertThat(file.file().stats().writes().calls()).isEqualTo(16);

            for (int i = 1; i <= 20; i++) {
                file.readAt((8 << 20) - i * 300_000L, ByteBuffer.allocate(100));
            }
            assertThat(file.file().stats().reads().movedBytes()).isEqualTo(2000);

            for (long at = 0; at < 8 << 20; ) {
                at += file.readAt(at, ByteBuffer.allocate(512));
            }
            assertThat(file.file().stats().reads().calls()).isLessThan(20 + 12);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring", "posix", "nio"})
    void appendersKeepEachOthersRecordsWhole(String driver) throws IOException {
        Path log = directory.resolve("log");
        try (HintIO io = Rig.plain(driver)) {
            Flux.range(0, 4)
                    .flatMap(writer -> Mono.fromRunnable(() -> {
                                Info small = Info.of("ind_wr_buffer_size", "100");
                                try (BlockingFile file = BlockingFile.open(io, log, WRITE.and(CREATE, APPEND), small)) {
                                    for (int i = 0; i < 500; i++) {
                                        file.write(0, text("writer " + writer + " record " + i + "\n"));
                                    }
                                }
                            })
                            .subscribeOn(Schedulers.boundedElastic()))
                    .blockLast();
        }
        assertThat(Files.readAllLines(log))
                .hasSize(2000)
                .doesNotHaveDuplicates()
                .allMatch(line -> line.matches("writer \\d record \\d+"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"posix", "nio"})
    void aPipeGivesWhatItHasAndThenAllTheRest(String driver) throws Exception {
        Path pipe = directory.resolve("pipe");
        Child.of("mkfifo", pipe.toString()).run().succeeded();
        String script = "exec >\"$0\"; printf hello; read -r go; head -c 3000000 /dev/zero";
        try (HintIO io = Rig.plain(driver);
                Child.Running sender =
                        Child.of("sh", "-c", script, pipe.toString()).start();
                BlockingFile file = BlockingFile.open(io, pipe, READ, NO_HINTS)) {
            long total = file.read(0, ByteBuffer.allocate(100_000));
            assertThat(total).isEqualTo(5);
            sender.stdin().write('\n');
            sender.stdin().flush();

            for (int count; (count = file.read(total, ByteBuffer.allocate(total % 2 == 0 ? 777 : 70_000))) > 0; ) {
                total += count;
            }
            assertThat(total).isEqualTo(3_000_005);
        }
    }

    @Test
    void aFailedWriteFailsEveryLaterCallAndKeepsAReplacementFromItsName() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain("posix")) {
            Path stored = Files.writeString(
                    Files.createDirectory(slow.backing().resolve("fail-write")).resolve("file"), "old");
            Path path = slow.resolve("fail-write/file");
            BlockingFile file = BlockingFile.open(io, path, WRITE.and(REPLACE), NO_HINTS);
            file.write(0, text("new"));
            assertThatThrownBy(file::flush).hasMessageContaining("ENOSPC");
            assertThatThrownBy(() -> file.write(3, text("er"))).hasMessageContaining("ENOSPC");
            assertThatThrownBy(file::close).hasMessageContaining("ENOSPC");

            BlockingChannel channel = BlockingChannel.open(io, path.toString(), WRITE.and(REPLACE));
            assertThatThrownBy(() -> channel.write(text("new"))).hasMessageContaining("ENOSPC");
            assertThatThrownBy(channel::close).hasMessageContaining("ENOSPC");

            assertThat(stored).hasContent("old");
            assertThat(stored.getParent().toFile().list()).containsExactly("file");
        }
    }

    @Test
    void aCloseWaitsForACallThatAnotherThreadIsIn() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain("posix", "HINTIO_STALL_TIMEOUT", "100ms")) {
            Files.writeString(slow.backing().resolve("file"), "data");
            BlockingFile file = BlockingFile.open(io, slow.resolve("file"), READ, NO_HINTS);
            slow.stop();
            CompletableFuture<Integer> read =
                    CompletableFuture.supplyAsync(() -> file.readAt(0, ByteBuffer.allocate(4)));
            Eventually.until(
                    "the mount to notice the call",
                    () -> io.stats().mounts().stream().anyMatch(Stats.Mount::stalled));
            CompletableFuture<Void> closed = file.file().close().toFuture();
            slow.resume();

            closed.join();
            assertThat(file.file().stats().reads().movedBytes()).isEqualTo(4);
            assertThat(read.join()).isEqualTo(4);
            assertThatThrownBy(() -> file.read(0, ByteBuffer.allocate(1))).hasMessageContaining("closed");
            file.close();
        }
    }

    @Test
    void theJdksDriverRefusesToReleaseARangeThatItDoesNotHold() throws IOException {
        Path path = Files.writeString(directory.resolve("file"), "old");
        try (HintIO io = Rig.plain("nio");
                BlockingFile file = BlockingFile.open(io, path, READ_WRITE, NO_HINTS)) {
            assertThat(file.tryLock(0, 3, true)).isTrue();

            assertThatThrownBy(() -> file.unlock(0, 2)).hasMessageContaining("holds no lock on exactly that range");
            file.unlock(0, 3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring", "nio"})
    void aCreateSucceedsAlthoughAnotherProgramRemovesTheNameAtOnce(String driver) {
        Path path = directory.resolve("file");
        CompletableFuture<Void> done = new CompletableFuture<>();
        CompletableFuture<Void> remover = CompletableFuture.runAsync(() -> {
            while (!done.isDone()) {
                path.toFile().delete();
            }
        });
        try (HintIO io = Rig.plain(driver)) {
            for (int i = 0; i < 500; i++) {
                try (BlockingFile file = BlockingFile.open(io, path, READ_WRITE.and(CREATE), NO_HINTS)) {
                    file.write(0, text("new"));
                    assertThat(file.size()).isEqualTo(3);
                }
            }
        } finally {
            done.complete(null);
            remover.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring", "nio"})
    void aLockExcludesAnotherOpenAndShowsWhatItsHolderWrote(String driver) throws IOException {
        Path path = Files.writeString(directory.resolve("file"), "old");
        try (HintIO io = Rig.plain(driver);
                BlockingFile first = BlockingFile.open(io, path, READ_WRITE, NO_HINTS);
                BlockingFile second = BlockingFile.open(io, path, READ_WRITE, NO_HINTS)) {
            second.read(0, ByteBuffer.allocate(1));
            assertThat(first.tryLock(0, 3, true)).isTrue();
            assertThat(second.tryLock(1, 1, true)).isFalse();
            first.write(0, text("new"));
            first.unlock(0, 3);

            assertThat(second.tryLock(0, 3, true)).isTrue();
            ByteBuffer seen = ByteBuffer.allocate(3);
            second.read(0, seen);
            assertThat(seen.flip()).isEqualTo(text("new"));
            second.unlock(0, 3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring", "nio"})
    void anInterruptEndsNothingAndIsKept(String driver) {
        try (HintIO io = Rig.plain(driver)) {
            Thread.currentThread().interrupt();
            try (BlockingFile file = BlockingFile.open(io, directory.resolve("file"), WRITE.and(CREATE), NO_HINTS)) {
                file.write(0, text("data"));
                file.sync();
            }
            io.await(io.syncDirectory(directory));
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(directory.resolve("file")).hasContent("data");
    }

    @Test
    void manyWritersStayNearTheBudget() {
        try (HintIO io = Rig.plain("posix", "HINTIO_POOL_SIZE", "4M")) {
            List<BlockingFile> files = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                files.add(BlockingFile.open(io, directory.resolve("f" + i), WRITE.and(CREATE), NO_HINTS));
                files.get(i).write(0, ByteBuffer.allocate(300_000));
            }
            assertThat(io.stats().lentBufferBytes()).isBetween(1L << 20, 6L << 20);
            files.forEach(BlockingFile::close);
        }
        assertThat(directory.toFile().listFiles()).hasSize(200).allMatch(file -> file.length() == 300_000);
    }

    @Test
    void theHintTakesTheBuffersAway() {
        Path path = directory.resolve("file");
        try (HintIO io = Rig.plain("posix");
                BlockingFile file =
                        BlockingFile.open(io, path, WRITE.and(CREATE), Info.of("hintio_buffering", "disable"))) {
            file.write(0, text("data"));

            assertThat(path).hasContent("data");
        }
    }

    @ParameterizedTest
    @CsvSource({"uring, false", "nio, false", "uring, true", "nio, true"})
    void aCloseEndsAnotherThreadsReadFromASilentPipe(String driver, boolean ofTheInstance) throws IOException {
        Path pipe = directory.resolve("pipe");
        Child.of("mkfifo", pipe.toString()).run().succeeded();
        try (FileChannel writer = FileChannel.open(pipe, StandardOpenOption.READ, StandardOpenOption.WRITE);
                HintIO io = Rig.plain(driver)) {
            BlockingFile file = BlockingFile.open(io, pipe, READ, NO_HINTS);
            CompletableFuture<Integer> read = Rig.onNewThread(() -> file.read(0, ByteBuffer.allocate(1)));
            Eventually.until("the read to begin", () -> io.stats().pendingOperations() > 0);

            Rig.await(CompletableFuture.runAsync(ofTheInstance ? io::close : file::close));

            assertThat(Rig.failureOf(read).errorClass()).isEqualTo(ErrorClass.CLOSED);
        }
    }

    @Test
    void aLockIsReleasedAlthoughTheFlushFails() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain("posix");
                BlockingFile other = BlockingFile.open(io, slow.resolve("fail-write"), WRITE.and(CREATE), NO_HINTS)) {
            BlockingFile file = BlockingFile.open(io, slow.resolve("fail-write"), WRITE, NO_HINTS);
            assertThat(file.tryLock(0, 1, true)).isTrue();
            file.write(0, text("x"));

            assertThatThrownBy(() -> file.unlock(0, 1)).hasMessageContaining("ENOSPC");
            assertThat(other.tryLock(0, 1, true)).isTrue();
            assertThatThrownBy(file::close).hasMessageContaining("ENOSPC");
        }
    }
}
