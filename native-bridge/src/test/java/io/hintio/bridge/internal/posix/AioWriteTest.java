package io.hintio.bridge.internal.posix;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hintio.HintIO;
import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.provider.HintPaths;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import io.hintio.spi.Volume;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** Writes on FUSE that are larger than one request. */
class AioWriteTest {
    private final byte[] bytes = new byte[(3 << 20) + 17];
    private final ByteBuffer source = ByteBuffer.allocateDirect(bytes.length);
    private SlowFs slow;

    @BeforeEach
    void mount(@TempDir Path directory) {
        new Random(1).nextBytes(bytes);
        source.put(0, bytes);
        slow = SlowFs.mount(directory, Duration.ZERO);
    }

    @AfterEach
    void unmount() {
        slow.close();
    }

    @Test
    void everyByteHasArrivedWhenTheCallReturns() {
        int descriptor = Libc.open(Linux.cString(slow.resolve("file")), Linux.O_WRONLY | Linux.O_CREAT, 0644);
        try {
            int first = 300_001;
            long address = Linux.addressOf(source);
            assertThat(AioWrite.write(descriptor, address + first, bytes.length - first, first))
                    .isEqualTo(bytes.length - first);
            assertThat(AioWrite.write(descriptor, address, first, 0)).isEqualTo(first);

            assertThat(slow.backing().resolve("file")).hasBinaryContent(bytes);
        } finally {
            Libc.close(descriptor);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sound", "short-io"})
    void aWriteIsWholeEvenIfTheServerTakesLessThanItIsSent(String fault) {
        write(fault);

        assertThat(slow.backing().resolve(fault + "/file")).hasBinaryContent(bytes);
    }

    @Test
    void anAppendIsNeitherReorderedNorRepeated() throws IOException {
        try (HintIO io = HintIO.create();
                FileChannel channel = FileChannel.open(HintPaths.wrap(slow.resolve("short-io"), io), CREATE, APPEND)) {
            while (source.hasRemaining()) {
                channel.write(source);
            }
        }

        assertThat(slow.backing().resolve("short-io")).hasBinaryContent(bytes);
    }

    @Test
    void aRefusedWriteNamesTheServersCause() {
        assertThatThrownBy(() -> write("fail-write")).hasMessageContaining("ENOSPC");
    }

    @Test
    void aReplacementsRequestsOverlap() {
        assumeTrue(AioWrite.overlapsOn(System.getProperty("os.version")), "this kernel sends one request at a time");

        write("overlap");

        assertThat(slow.backing().resolve("overlap/file")).hasBinaryContent(bytes);
    }

    /** The server holds a write at the start of the file until one further on has come. */
    @ParameterizedTest
    @CsvSource({"overlap, 1", "short-io, 1", "page-cache, 1", "overlap, 2", "short-io, 2"})
    void aStridedWriteBeginsWithItsLastPieceAndLeavesTheGapsAlone(String name, int ranks) throws IOException {
        byte[] due = new byte[99 * 5000 + 3000];
        Arrays.fill(due, 0, 100_000, (byte) 7);
        Files.write(slow.backing().resolve(name), Arrays.copyOf(due, 100_000));
        for (int piece = 0; piece < 100; piece++) {
            System.arraycopy(bytes, piece * 3000, due, piece * 5000, 3000);
        }
        FaultyDriver driver = FaultyDriver.over("posix");
        try (HintIO io = driver.builder().build()) {
            Flux.fromIterable(Group.inProcess(ranks))
                    .flatMap(group -> io.withFile(
                            group,
                            slow.resolve(name),
                            Mode.WRITE,
                            Info.of("romio_cb_write", "enable"),
                            file -> file.writeAll(
                                    View.strided(0, 3000, 5000), source.slice(0, group.rank() == 0 ? 300_000 : 0))))
                    .blockLast();
        }
        List<DriverCall> writes = driver.calls(DriverCall.Kind.WRITE);
        assertThat(writes.get(0).range().end()).isEqualTo(due.length);
        assertThat(writes.subList(1, writes.size())).allMatch(writes.get(0)::endedBefore);
        assertThat(slow.backing().resolve(name)).hasBinaryContent(due);
    }

    @ParameterizedTest
    @CsvSource({"plain, true, true", "plain, false, true", "page-cache, true, false", "page-cache, false, false"})
    void aTwinServesOnlyAFileWithoutPageCache(String name, boolean readable, boolean serves) {
        Set<Flag> flags = readable ? Set.of(Flag.READ, Flag.WRITE, Flag.CREATE) : Set.of(Flag.WRITE, Flag.CREATE);
        Volume volume = new Volume("fuse", 4096, -1, "fuse.slowfs", Set.of());
        Descriptor original = Descriptor.open(new OpenRequest(slow.resolve(name), flags, 0644, volume, Info.empty()));
        DirectTwin twin = new DirectTwin(original);
        try {
            assertThat(twin.descriptor() != DirectTwin.NONE).isEqualTo(serves);
        } finally {
            twin.close();
            Libc.close(original.number());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4.18.0-553.el8_10.x86_64, false",
        "6.12.48+deb13-amd64, false",
        "7.1.9, false",
        "7.2-rc1, true",
        "7.10.0, true",
        "8.0.0, true",
        "unknown, false"
    })
    void onlyNewKernelsOverlapWithoutDirectIo(String release, boolean overlaps) {
        assertThat(AioWrite.overlapsOn(release)).isEqualTo(overlaps);
    }

    /** The fault is in the directory's name, so that it holds for the temporary file too. */
    private void write(String fault) {
        try (HintIO io = HintIO.create()) {
            io.createDirectories(slow.resolve(fault)).block();
            io.withFile(slow.resolve(fault + "/file"), Mode.WRITE.and(Mode.REPLACE), file -> file.write(0, source))
                    .block();
        }
    }
}
