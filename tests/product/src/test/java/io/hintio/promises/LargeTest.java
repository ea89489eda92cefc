package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Segment;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Size changes neither the counts' exactness nor the memory in use. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class LargeTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path directory;

    @Test
    void countsPast32BitsAreExact() {
        ByteBuffer block = ByteBuffer.allocateDirect(32 * MIB);
        List<Segment> segments = LongStream.range(0, 129)
                .mapToObj(i -> new Segment(i * block.capacity(), block.duplicate()))
                .toList();
        long total = (1L << 32) + block.capacity();
        try (Rig rig = new Rig("nio")) {
            rig.driver.on(DriverCall.Kind.WRITE).answer(DriverCall::length);
            ParallelFile file = rig.open(directory.resolve("discarded"), WRITE.and(CREATE));

            assertThat(file.write(segments).block()).isEqualTo(total);

            assertThat(file.stats().writes().movedBytes()).isEqualTo(total);
            assertThat(rig.driver.calls(DriverCall.Kind.WRITE).stream()
                            .mapToLong(call -> call.range().end())
                            .max())
                    .hasValue(total);
        }
    }

    /** The long run writes just under 2 GiB, which is more than Linux moves in one call. */
    @OnEveryDriver
    void oneHugeWriteLandsToItsLastByte(String driver) {
        long length = Effort.of(16 * MIB, Integer.MAX_VALUE - 7);
        byte[] tail = Fixtures.randomBytes(8192, 1);
        Bytes<?> bytes = Bytes.allocateDirect(length);
        try (HintIO io = Rig.plain(driver)) {
            ParallelFile file = Rig.open(io, directory.resolve("huge"), READ_WRITE.and(CREATE));
            ByteBuffer back = ByteBuffer.allocate(tail.length + 1);

            assertThat(file.write(0, bytes.writeSkip(length - tail.length).write(tail))
                            .block())
                    .isEqualTo(length);

            file.read(length - tail.length, back).block();
            assertThat(Fixtures.filled(back)).isEqualTo(tail);
            assertThat(file.stats().writes().movedBytes()).isEqualTo(length);
            assertThat(file.stats().reads().movedBytes()).isEqualTo(tail.length);
        } finally {
            bytes.releaseLast();
        }
    }

    @Test
    void aCopysMemoryDoesNotGrowWithTheFile() throws IOException {
        Machine.requireLinux();
        int small = Effort.of(32, 1024);

        long forSmall = peakKibOfCopying(small);
        long forLarge = peakKibOfCopying(10 * small);

        System.out.println(
                "peak resident KiB: " + forSmall + " for " + small + " MiB, " + forLarge + " for ten times that");
        assertThat(forLarge).isLessThan(forSmall * 12 / 10);
    }

    private long peakKibOfCopying(int mebibytes) throws IOException {
        Path source = directory.resolve("source");
        Path target = directory.resolve("target");
        try (RandomAccessFile sparse = new RandomAccessFile(source.toFile(), "rw")) {
            for (long i = 1; i <= mebibytes; i++) {
                sparse.seek(i * MIB - Long.BYTES);
                sparse.writeLong(i);
            }
        }
        String status = ChildJvm.of(Copier.class)
                .options("-Xmx64m")
                .args(source, target)
                .deadline(Duration.ofHours(1))
                .run()
                .succeeded()
                .out();
        assertThat(Files.mismatch(source, target)).isEqualTo(-1);
        Files.delete(target);
        return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
    }

    static final class Copier {
        public static void main(String[] args) throws IOException {
            try (HintIO io = HintIO.create()) {
                io.withFile(
                                args[0],
                                READ,
                                source -> io.withFile(
                                        args[1],
                                        WRITE.and(REPLACE),
                                        target -> target.write(source.scan(buffer -> buffer))))
                        .block();
            }
            System.out.println(Files.readString(Path.of("/proc/self/status")));
        }
    }
}
