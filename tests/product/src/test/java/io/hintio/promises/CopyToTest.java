package io.hintio.promises;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.testing.Child;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The one copy routine, which the command, the provider and Hadoop use. */
class CopyToTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"0, 256M", "1, 256M", "4096, 256M", "9000001, 256M", "9000001, 64K", "300000, 0"})
    void theTargetEndsUpWithTheSourcesBytesUnderAnyBudget(int size, String budget) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        Arrays.fill(bytes, size / 4, size / 2, (byte) 0);
        byte[] old = new byte[size + 5000];
        Arrays.fill(old, (byte) 1);
        Path source = Files.write(directory.resolve("source"), bytes);
        Path target = Files.write(directory.resolve("target"), old);
        ByteBuffer inOrder = ByteBuffer.allocate(size);
        LongAdder progress = new LongAdder();

        try (HintIO io = HintIO.builder()
                        .settings(Fixtures.settings("HINTIO_POOL_SIZE", budget))
                        .build();
                BlockingFile in = BlockingFile.open(io, source, READ, Info.empty());
                BlockingFile out = BlockingFile.open(io, target, WRITE, Info.empty())) {
            assertThat(in.copyTo(out, progress::add)).isEqualTo(size);
            assertThat(in.copyTo(inOrder::put, count -> {})).isEqualTo(size);
            assertThat(io.stats().lentBufferBytes()).isZero();
        }

        assertThat(Files.mismatch(source, target)).isEqualTo(-1);
        assertThat(inOrder.flip()).isEqualTo(ByteBuffer.wrap(bytes));
        assertThat(progress.sum()).isEqualTo(size);
    }

    @Test
    void aConsumerMayWriteItsBufferToAnotherFileAfterAScanHasLentMemory() throws IOException {
        Path source = Files.writeString(directory.resolve("source"), "text");
        Path target = directory.resolve("target");
        try (HintIO io = Rig.plain("posix");
                BlockingFile in = BlockingFile.open(io, source, READ, Info.empty());
                BlockingFile out = BlockingFile.open(io, target, WRITE.and(CREATE), Info.empty())) {
            io.withFile(source, READ, file -> file.scan(ByteBuffer::remaining).count())
                    .block();

            in.copyTo(bytes -> out.write(0, bytes), count -> {});
        }
        assertThat(target).hasContent("text");
    }

    @Test
    void bytesThatTheTargetGotSinceItsOpenAreGone() throws IOException {
        Path source = Files.write(directory.resolve("source"), new byte[300_000]);
        Path target = directory.resolve("target");
        try (HintIO io = Rig.plain("posix");
                BlockingFile in = BlockingFile.open(io, source, READ, Info.empty());
                BlockingFile out = BlockingFile.open(io, target, WRITE.and(CREATE), Info.empty())) {
            Files.write(target, Fixtures.randomBytes(400_000, 1));

            in.copyTo(out, count -> {});
        }

        assertThat(Files.mismatch(source, target)).isEqualTo(-1);
    }

    @Test
    void aFileThatTheKernelMakesAsItIsReadIsReadByOneThread() throws IOException {
        Path source = Path.of("/proc/self/smaps");
        Set<Thread> readers = ConcurrentHashMap.newKeySet();
        try (HintIO io = Rig.plain("posix");
                BlockingFile in = BlockingFile.open(io, source, READ, Info.of("ind_rd_buffer_size", "4096"))) {
            long size = in.copyTo(bytes -> {}, count -> readers.add(Thread.currentThread()));

            assertThat(size).isGreaterThan(10 * 4096);
        }

        assertThat(readers).containsExactly(Thread.currentThread());
    }

    @Test
    void theSourceItselfAndAnAppenderAreRefused() throws IOException {
        Path source = Files.writeString(directory.resolve("source"), "text");
        try (HintIO io = Rig.plain("posix");
                BlockingFile in = BlockingFile.open(io, source, READ, Info.empty());
                BlockingFile same = BlockingFile.open(io, source, WRITE, Info.empty());
                BlockingFile log =
                        BlockingFile.open(io, directory.resolve("log"), WRITE.and(CREATE, APPEND), Info.empty())) {
            assertThatThrownBy(() -> in.copyTo(same, count -> {})).hasMessageContaining("the source itself");
            assertThatThrownBy(() -> in.copyTo(log, count -> {})).hasMessageContaining("appending");
        }

        assertThat(source).hasContent("text");
    }

    @Test
    void aTargetThatFailsEndsTheWaitForASilentPipe() throws IOException {
        Path pipe = directory.resolve("pipe");
        Child.of("mkfifo", pipe.toString()).run().succeeded();
        IllegalStateException full = new IllegalStateException("full");
        try (FileChannel writer = FileChannel.open(pipe, StandardOpenOption.READ, StandardOpenOption.WRITE);
                HintIO io = Rig.plain("posix");
                BlockingFile in = BlockingFile.open(io, pipe, READ, Info.empty())) {
            writer.write(ByteBuffer.allocate(10));

            assertThatThrownBy(() -> in.copyTo(
                            bytes -> {
                                throw full;
                            },
                            count -> {}))
                    .isSameAs(full);
        }
    }
}
