package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Settings;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the calls that reach a mount whose calls are round trips, and which needs no refresh. */
class RoundTripsTest {
    private static final String TASK = "table/_temporary/0/_temporary/attempt_1/";

    private SlowFs slow;
    private HintIO io;
    private HintFileSystem fs;

    private interface Work {
        void run() throws IOException;
    }

    @BeforeEach
    void start(@TempDir java.nio.file.Path scratch) throws IOException {
        slow = SlowFs.mount(scratch, Duration.ZERO);
        io = HintIO.builder()
                .settings(Settings.fromEnvironment().with("HINTIO_TRUST", SlowFs.TRUSTED))
                .build();
        fs = FileSystemFixture.initialized(new HintFileSystem(io), new Configuration(false));
        FileSystemFixture.write(fs, path(TASK + "first"), "data");
    }

    @AfterEach
    void stop() {
        if (slow != null) {
            io.close();
            slow.close();
        }
    }

    private Path path(String name) {
        return new Path(slow.resolve(name).toString());
    }

    private Map<String, Long> callsOf(Work work) throws IOException {
        Map<String, Long> before = callsSoFar();
        work.run();
        Map<String, Long> made = new TreeMap<>(callsSoFar());
        made.replaceAll((kind, count) -> count - before.getOrDefault(kind, 0L));
        made.values().removeIf(count -> count == 0);
        return made;
    }

    private Map<String, Long> callsSoFar() throws IOException {
        return fs.stats().mounts().stream()
                .filter(mount -> mount.point().equals(slow.path().toString()))
                .findFirst()
                .orElseThrow()
                .nameCalls();
    }

    @Test
    void aTasksFileCostsItsOpenAndItsDirectory() throws IOException {
        assertThat(callsOf(() -> fs.create(path(TASK + "summed"), false).close()))
                .isEqualTo(Map.of("open", 2L));
        fs.setWriteChecksum(false);
        assertThat(callsOf(() -> fs.create(path(TASK + "second"), false).close()))
                .isEqualTo(Map.of("open", 1L));
        assertThat(callsOf(() -> fs.create(path(TASK + "p=1/part"), false).close()))
                .isEqualTo(Map.of("mkdir", 1L, "open", 1L));
    }

    @Test
    void aModeIsSetAtCreation() throws IOException {
        Configuration conf = new Configuration(false);
        conf.set("fs.permissions.umask-mode", "077");
        FileSystem discreet = FileSystemFixture.initialized(new HintFileSystem(io), conf);

        Map<String, Long> calls = callsOf(() -> {
            discreet.create(path("private/file")).close();
            fs.createFile(path("chosen"))
                    .permission(new FsPermission("640"))
                    .build()
                    .close();
            fs.setPermission(path("chosen"), new FsPermission("640"));
        });

        assertThat(calls).doesNotContainKey("setattr");
        assertThat(Twin.mode(slow.backing().resolve("private"))).isEqualTo(040700);
        assertThat(Twin.mode(slow.backing().resolve("private/file"))).isEqualTo(0100600);
        assertThat(Twin.mode(slow.backing().resolve("chosen"))).isEqualTo(0100640);
    }

    @Test
    void aStatusIsOneCallAndACommitsRenameALookAndOneForEachFile() throws IOException {
        assertThat(callsOf(() -> fs.getFileStatus(path(TASK + "first")))).isEqualTo(Map.of("stat", 1L));
        assertThat(callsOf(() -> fs.rename(path(TASK + "first"), path("table/part"))))
                .isEqualTo(Map.of("stat", 1L, "rename", 2L));
    }

    @Test
    void everyChecksumHasFollowedItsFileWhenHadoopsCommitterDeletesItsDirectory() throws IOException {
        List<String> names = IntStream.range(0, 40).mapToObj(i -> "part-" + i).toList();
        for (String name : names) {
            FileSystemFixture.write(fs, path("table/_temporary/0/task_1/" + name), name);
        }

        for (String name : names) {
            assertThat(fs.rename(path("table/_temporary/0/task_1/" + name), path("table/" + name)))
                    .isTrue();
        }
        fs.delete(path("table/_temporary"), true);

        assertThat(slow.backing().resolve("table").toFile().list())
                .containsExactlyInAnyOrderElementsOf(names.stream()
                        .flatMap(name -> Stream.of(name, "." + name + ".crc"))
                        .toList());
    }

    @Test
    void aSmallFileWithItsStatusCostsOneReadHoweverItIsRead() throws IOException {
        byte[] content = Fixtures.randomBytes(300_000, 1);
        Files.write(slow.backing().resolve("file"), content);
        FileStatus status = fs.getFileStatus(path("file"));

        Map<String, Long> calls = callsOf(() -> {
            try (FSDataInputStream in =
                    fs.openFile(path("file")).withFileStatus(status).build().join()) {
                in.readFully(299_000, new byte[1000]);
                in.readVectored(
                        List.of(FileRange.createFileRange(10, 10), FileRange.createFileRange(200_000, 10)),
                        ByteBuffer::allocate);
                assertThat(in.readAllBytes()).isEqualTo(content);
            }
        });

        assertThat(calls).containsOnlyKeys("open");
        assertThat(fs.stats().reads().calls()).isEqualTo(1);
    }
}
