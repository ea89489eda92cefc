package io.hintio.promises;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import io.hintio.vertx.FileReadStream;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work gets its large buffers back from whatever has held the budget and no longer uses it. */
class BudgetRecoveryTest {
    private static final int BUDGET = 4 << 20;
    private static final int FILES = 100;
    private static final int RECORD = 60_000;
    private static final byte[] BYTES = Fixtures.randomBytes(2 << 20, 1);

    @TempDir
    Path directory;

    private Path data;

    @BeforeEach
    void writeData() throws IOException {
        data = Files.write(directory.resolve("data"), BYTES);
    }

    @Test
    void aScanIsAsItWasOnceAShortageOfDirectMemoryHasPassed() {
        assertThat(ChildJvm.of(PassingShortage.class)
                        .options("-XX:MaxDirectMemorySize=64m")
                        .args(data)
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("shrank and grew back\n");
    }

    static final class PassingShortage {
        public static void main(String[] args) {
            Path path = Path.of(args[0]);
            int usual;
            try (HintIO io = HintIO.create()) {
                usual = largestRead(io, path);
            }
            try (HintIO io = HintIO.create()) {
                io.stat(path).block();
                List<ByteBuffer> others = new ArrayList<>();
                assertThatThrownBy(() -> {
                            while (true) {
                                others.add(ByteBuffer.allocateDirect(400 << 10));
                            }
                        })
                        .isInstanceOf(OutOfMemoryError.class);
                others.remove(0);
                assertThat(largestRead(io, path)).isLessThan(usual);

                others.clear();
                System.gc();
                Eventually.until("the budget to grow back", () -> largestRead(io, path) == usual);
            }
            System.out.println("shrank and grew back");
        }
    }

    @Test
    void idleReadersLeaveTheBudgetToAScanAndMissNoByte() {
        try (Rig rig = tight()) {
            int usual = largestRead(rig.io, data);
            Info sequential = Info.of("access_style", "sequential");
            List<BlockingFile> files = IntStream.range(0, FILES)
                    .mapToObj(i -> BlockingFile.open(rig.io, data, READ, sequential))
                    .toList();
            files.forEach(file -> file.read(0, ByteBuffer.allocate(1000)));

            awaitReadsOf(usual, rig);

            for (BlockingFile file : files) {
                ByteBuffer rest = ByteBuffer.allocate(RECORD).put(BYTES, 0, 1000);
                while (rest.hasRemaining()) {
                    assertThat(file.read(rest.position(), rest)).isPositive();
                }
                assertThat(rest.flip()).isEqualTo(record(0));
                file.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void idleWritersLeaveTheBudgetToAScanAndLoseNoByte(boolean append) {
        try (Rig rig = tight()) {
            int usual = largestRead(rig.io, data);
            List<BlockingFile> files = writers(rig, append ? WRITE.and(CREATE, APPEND) : WRITE.and(CREATE));

            awaitReadsOf(usual, rig);

            for (int i = 0; i < FILES; i++) {
                files.get(i).write(RECORD, record(1));
                files.get(i).close();
                assertThat(directory.resolve("f" + i)).hasBinaryContent(Arrays.copyOf(BYTES, 2 * RECORD));
            }
        }
    }

    @Test
    void anIdleWriterWhoseFlushFailedIsToldAtItsNextCall() {
        try (Rig rig = tight()) {
            Fault full = rig.driver.on(Kind.WRITE).file("f0").times(1).fail(Errno.ENOSPC);
            List<BlockingFile> files = writers(rig, WRITE.and(CREATE));

            Eventually.until("the flush", () -> largestRead(rig.io, data) > 0 && full.hits() > 0);

            assertThatThrownBy(files.get(0)::close).hasMessageContaining("ENOSPC");
            files.forEach(BlockingFile::close);
        }
    }

    @Test
    void theFlushOfAnIdleWriterHoldsUpNobodyWhoAsksForMemory() {
        try (Rig rig = tight()) {
            Fault hung = rig.driver.on(Kind.WRITE).file("f0").hold();
            List<BlockingFile> files = writers(rig, WRITE.and(CREATE));

            Eventually.until("the flush", () -> largestRead(rig.io, data) > 0 && hung.hits() > 0);

            assertThat(largestRead(rig.io, data)).isPositive();
            hung.release();
            files.forEach(BlockingFile::close);
            assertThat(directory.resolve("f0")).hasBinaryContent(Arrays.copyOf(BYTES, RECORD));
        }
    }

    @Test
    void pausedVertxStreamsLeaveTheBudgetToAScan() {
        Vertx vertx = Vertx.vertx();
        try (Rig rig = tight()) {
            int usual = largestRead(rig.io, data);
            AtomicInteger served = new AtomicInteger();
            for (int i = 0; i < FILES; i++) {
                FileReadStream.of(vertx, rig.open(data, READ))
                        .pause()
                        .exceptionHandler(closed -> {})
                        .handler(piece -> served.incrementAndGet())
                        .fetch(1);
            }
            Eventually.until(
                    "the streams to free their buffers",
                    () -> served.get() == FILES && rig.io.stats().lentBufferBytes() == 0);

            assertThat(largestRead(rig.io, data)).isEqualTo(usual);
        } finally {
            vertx.close().await();
        }
    }

    private static Rig tight() {
        return new Rig("posix", "HINTIO_POOL_SIZE", String.valueOf(BUDGET));
    }

    /** Files that have each gathered a record, and that together hold more than half the budget. */
    private List<BlockingFile> writers(Rig rig, Modes mode) {
        List<BlockingFile> files = IntStream.range(0, FILES)
                .mapToObj(i -> BlockingFile.open(rig.io, directory.resolve("f" + i), mode, Info.empty()))
                .toList();
        files.forEach(file -> file.write(0, record(0)));
        return files;
    }

    private static ByteBuffer record(int index) {
        return ByteBuffer.wrap(BYTES, index * RECORD, RECORD);
    }

    private void awaitReadsOf(int bytes, Rig rig) {
        Eventually.until(
                "the idle files to make room",
                () -> largestRead(rig.io, data) == bytes && rig.io.stats().lentBufferBytes() <= BUDGET / 2);
    }

    private static int largestRead(HintIO io, Path path) {
        return io.withFile(path, READ, file -> file.scan(ByteBuffer::remaining).reduce(0, Math::max))
                .block();
    }
}
