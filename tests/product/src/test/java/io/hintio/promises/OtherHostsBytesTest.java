package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.TRUNCATE;
import static io.hintio.core.Mode.UNIQUE_OPEN;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hint;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/**
 * A write on FUSE that fails or is short must not cut off what another host has written further on. The other host
 * writes straight into the server's directory, so this host's kernel does not know that the file has grown.
 */
class OtherHostsBytesTest {
    private static final int PART = 256 << 10;
    private static final byte[] THEIRS = Fixtures.randomBytes(PART, 1);
    private static final List<String> FAULTS = List.of("short-io", "fail-write");

    private SlowFs slow;

    @BeforeEach
    void mount(@TempDir Path directory) {
        slow = SlowFs.mount(directory, Duration.ZERO);
    }

    @AfterEach
    void unmount() {
        slow.close();
    }

    @OnEveryDriver
    void surviveALargeWriteInAnyMode(String driver) throws IOException {
        List<Modes> modes = List.of(
                WRITE.and(CREATE),
                WRITE.and(CREATE).and(EXCLUSIVE),
                READ_WRITE.and(CREATE).and(TRUNCATE).and(UNIQUE_OPEN));
        try (HintIO io = Rig.plain(driver)) {
            for (String fault : FAULTS) {
                for (Modes mode : modes) {
                    Path name = newName(fault);
                    ParallelFile file = io.open(name, mode).block();

                    writeBeforeTheirBytes(file, name, fault);

                    file.abort().block();
                }
            }
        }
    }

    /** On a file that the kernel caches, even {@code pwrite} truncates if the descriptor has {@code O_DIRECT}. */
    @OnEveryDriver
    void surviveAWriteThatAsksToBeDirect(String driver) throws IOException {
        Info direct = Info.of("direct_read", "true", "direct_write", "true");
        try (HintIO io = Rig.plain(driver)) {
            for (String fault : FAULTS) {
                Path name = newName("page-cache-" + fault);
                ParallelFile file =
                        io.open(name, READ_WRITE.and(CREATE), direct).block();

                writeBeforeTheirBytes(file, name, fault);

                assertThat(file.hints().get("direct_write").map(Hint::status)).contains(Hint.Status.UNUSED);
                file.abort().block();
            }
        }
    }

    @OnEveryDriver
    void surviveInTheFileThatAGroupReplaces(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver)) {
            for (String fault : FAULTS) {
                Path name = newName(fault);
                List<Group> ranks = Group.inProcess(2);
                List<ParallelFile> files = Flux.fromIterable(ranks)
                        .flatMapSequential(rank -> io.open(rank, name, WRITE.and(REPLACE)))
                        .collectList()
                        .block();

                writeBeforeTheirBytes(files.get(0), name, fault);

                Flux.fromIterable(files).flatMap(ParallelFile::abort).blockLast();
                ranks.forEach(Group::close);
            }
        }
    }

    /** A name alone in a new directory, whose name picks the fault. */
    private Path newName(String fault) throws IOException {
        return Files.createTempDirectory(slow.path(), fault).resolve("file");
    }

    private void writeBeforeTheirBytes(ParallelFile file, Path name, String fault) throws IOException {
        Path stored;
        try (Stream<Path> files = Files.list(slow.backing().resolve(slow.path().relativize(name.getParent())))) {
            stored = files.findFirst().orElseThrow();
        }
        try (FileChannel otherHost = FileChannel.open(stored, StandardOpenOption.WRITE)) {
            otherHost.write(ByteBuffer.wrap(THEIRS), PART);
        }

        Boolean succeeded = file.write(0, ByteBuffer.allocateDirect(PART))
                .thenReturn(true)
                .onErrorReturn(false)
                .block();

        assertThat(stored).hasSize(2 * PART);
        assertThat(Arrays.copyOfRange(Files.readAllBytes(stored), PART, 2 * PART))
                .isEqualTo(THEIRS);
        assertThat(succeeded).isEqualTo(fault.equals("short-io"));
    }
}
