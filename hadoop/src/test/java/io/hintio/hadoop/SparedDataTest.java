package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.testing.Child;
import io.hintio.testing.Eventually;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls in which Hadoop's own file system destroys or silently changes something, and hintio does not. */
class SparedDataTest extends FileSystemFixture {
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000);

    private interface Transfer {
        void make(FileSystem fs, Path source, Path target) throws IOException;
    }

    @Test
    void nothingIsCopiedOrMovedOntoItselfUnderAnotherName() throws IOException {
        write(fs, path("real/part/file"), "data");
        Files.createSymbolicLink(directory.resolve("alias"), directory.resolve("real"));
        Files.createSymbolicLink(directory.resolve("inner"), directory.resolve("real/part"));
        Files.createLink(
                Files.createDirectory(directory.resolve("hard")).resolve("file"), directory.resolve("real/part/file"));
        List<Transfer> transfers = List.of(
                (through, source, target) -> through.copyFromLocalFile(false, true, source, target),
                (through, source, target) -> through.copyFromLocalFile(true, true, new Path[] {source, source}, target),
                (through, source, target) -> through.copyToLocalFile(true, source, target, true),
                FileSystem::moveFromLocalFile,
                FileSystem::moveToLocalFile,
                FileSystem::rename);
        Map<String, String> pairs =
                Map.of("real/part", "alias", "real/part/file", "hard", "alias/part/file", "real/part", "real", "inner");

        for (FileSystem through : List.of(fs, fs.getRaw())) {
            for (Transfer transfer : transfers) {
                pairs.forEach(
                        (source, target) -> assertThatThrownBy(() -> transfer.make(through, path(source), path(target)))
                                .hasMessageContaining("onto or into itself"));
                assertThat(directory.resolve("real/part/file")).hasContent("data");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing/parent", "full", "other mount"})
    void aRenameThatStockMakesByCopyingKeepsLinksModesAndTimes(String way, @TempDir java.nio.file.Path scratch)
            throws IOException {
        write(fs, path("tree/file"), "data");
        write(fs, path("full/tree/theirs"), "theirs");
        fs.setPermission(path("tree/file"), new FsPermission("600"));
        Files.setLastModifiedTime(directory.resolve("tree/file"), LONG_AGO);
        Files.createSymbolicLink(directory.resolve("tree/link"), java.nio.file.Path.of("file"));

        try (Tmpfs other = way.equals("other mount") ? Tmpfs.mount(scratch, 1 << 20) : null) {
            java.nio.file.Path target = other != null ? other.resolve("moved") : directory.resolve(way);
            assertThat(fs.rename(path("tree"), new Path(target.toString()))).isTrue();

            java.nio.file.Path moved = way.equals("full") ? target.resolve("tree") : target;
            assertThat(moved.resolve("link")).isSymbolicLink().hasContent("data");
            assertThat(Twin.mode(moved.resolve("file"))).isEqualTo(0100600);
            assertThat(Files.getLastModifiedTime(moved.resolve("file"))).isEqualTo(LONG_AGO);
        }
        assertThat(directory.resolve("tree")).doesNotExist();
        assertThat(directory.resolve("full/tree/theirs")).hasContent("theirs");
    }

    @Test
    void aMoveToAFullMountLeavesBothFilesWhole(@TempDir java.nio.file.Path scratch) throws IOException {
        byte[] content = given("large", 2 << 20);

        try (Tmpfs small = Tmpfs.mount(scratch, 1 << 20)) {
            java.nio.file.Path target = Files.writeString(small.resolve("file"), "old");

            assertThatThrownBy(() -> fs.getRaw().rename(path("large"), new Path(target.toString())))
                    .hasMessageContaining("ENOSPC");
            assertThat(target).hasContent("old");
            assertThat(small.path().toFile().list()).containsExactly("file");
        }
        assertThat(directory.resolve("large")).hasBinaryContent(content);
    }

    @Test
    void aDeleteLeavesMountedStorageAloneAndRemovesTheRest() throws IOException {
        write(fs, path("tree/a/file"), "");
        write(fs, path("tree/z"), "");

        try (Tmpfs mounted = Tmpfs.mount(directory.resolve("tree"), 1 << 20)) {
            Files.writeString(mounted.resolve("theirs"), "kept");

            assertThat(fs.delete(path("tree"), true)).isFalse();
            assertThat(mounted.resolve("theirs")).hasContent("kept");
            assertThat(directory.resolve("tree").toFile().list()).hasSize(1);
        }
    }

    @Test
    void aNameThatTheJvmCannotSpellIsRefusedByNameAndCanStillBeDeleted() throws IOException {
        write(fs, path("table/ok"), "");
        Child.of("sh", "-c", ": > \"$(printf 'table/caf\\351')\"")
                .directory(directory)
                .run()
                .succeeded();

        for (Transfer listing : List.<Transfer>of(
                (through, top, unused) -> through.listStatus(top),
                (through, top, unused) -> through.listFiles(top, true))) {
            assertThatThrownBy(() -> listing.make(fs, path("table"), null))
                    .isExactlyInstanceOf(IOException.class)
                    .hasMessageContaining("table/caf")
                    .hasMessageContaining("cannot be spelt");
        }
        assertThatThrownBy(() -> fs.create(path("lone\uD800")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("cannot be spelt");
        assertThat(fs.delete(path("table"), true)).isTrue();
    }

    @Test
    void storageThatFailsIsNotTakenForAMissingFile(@TempDir java.nio.file.Path scratch) throws IOException {
        try (SlowFs slow = SlowFs.mount(scratch, Duration.ZERO)) {
            Path file = new Path(Files.createFile(slow.resolve("file")).toString());
            ProcessHandle server = ProcessHandle.of(slow.pid()).orElseThrow();
            server.destroyForcibly();
            Eventually.until("the server to end", () -> !Files.exists(slow.resolve("file")));

            assertThatThrownBy(() -> fs.exists(file)).isExactlyInstanceOf(IOException.class);
            assertThatThrownBy(() -> fs.getFileStatus(file)).isExactlyInstanceOf(IOException.class);
            assertThatThrownBy(() -> fs.listStatus(file.getParent())).isExactlyInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "made/file", "out/_temporary/0/_temporary/attempt_1/file"})
    void aChecksumWhoseFileWasRemovedIsNotLeftBesideANewFile(String name) throws IOException {
        fs.mkdirs(path("made"));
        write(stock(), path(name), "old");
        Files.delete(directory.resolve(name));

        try (OutputStream out = fs.create(path(name), false)) {
            out.write('x');
        }

        assertThat(text(stock(), path(name))).isEqualTo("x");
    }
}
