package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamespaceTest extends FileSystemFixture {
    @Test
    void standsInForTheLocalFileSystem() throws IOException {
        Configuration conf = new Configuration();
        conf.set("fs.file.impl", HintFileSystem.class.getName());
        conf.setBoolean("fs.file.impl.disable.cache", true);

        assertThat(FileSystem.getLocal(conf)).isInstanceOf(HintFileSystem.class);
        assertThat(FileSystem.getLocal(conf).getRawFileSystem()).isInstanceOf(RawLocalFileSystem.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"12:00:00.dat", ":", "n:x", "nfs:x", "a b%3A#?:c"})
    void aColonWorksInEveryCall(String name) throws IOException {
        Path file = path("run:1/" + name);
        write(fs, file, "data");
        fs.setPermission(file, new FsPermission("600"));
        assertThat(names(fs.listStatus(path("run:1")))).containsExactly(name);

        fs.mkdirs(path("run:2"));
        assertThat(fs.rename(file, path("run:2"))).isTrue();
        fs.copyFromLocalFile(path("run:2"), path("run:1"));
        assertThat(fs.rename(path("run:1"), path("missing/parent"))).isTrue();

        Path moved = path("missing/parent/run:2/" + name);
        assertThat(text(fs, moved)).isEqualTo("data");
        assertThat(fs.delete(moved, false)).isTrue();
        assertThat(fs.exists(moved)).isFalse();
    }

    @Test
    void aColonWorksInGlobsAndWhatTheyMatch() throws IOException {
        for (String name : List.of("t=12:00/a:1", "t=12:00/a0", "t=13:00/b:2", "t=1400/c")) {
            write(fs, path(name), "");
        }
        assertThat(names(fs.globStatus(path("*/*")))).containsExactly("a0", "a:1", "b:2", "c");
        assertThat(names(fs.globStatus(path("t=*:00/?:[0-9]")))).containsExactly("a:1", "b:2");
        assertThat(names(fs.globStatus(path("{t=12:00/a:1,t=1400/c}")))).containsExactly("a:1", "c");
        assertThat(fs.globStatus(path("*/*"), match -> match.getName().equals("b:2")))
                .extracting(FileStatus::getPath)
                .containsExactly(fs.makeQualified(path("t=13:00/b:2")));
        assertThat(fs.globStatus(path("no:such"))).isNull();
        fs.setWorkingDirectory(path("t=12:00"));
        assertThat(names(fs.globStatus(new Path("a*")))).containsExactly("a0", "a:1");
    }

    @Test
    void checksumFilesAreHidden() throws IOException {
        write(stock(), path("old"), "old");
        write(fs, path("new"), "new");

        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("old", ".old.crc", "new", ".new.crc");
        assertThat(names(fs.listStatus(path("")))).containsExactlyInAnyOrder("old", "new");
        assertThat(names(fs.globStatus(path("*")))).containsExactly("new", "old");
        assertThat(fs.getContentSummary(path("")).getFileCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"create, changed", "append, original!", "truncate, orig", "rename, another", "delete, changed"})
    void aStockReaderAcceptsAFileThatChanged(String change, String expected) throws IOException {
        Path file = path("file");
        write(stock(), file, "original");
        switch (change) {
            case "create" -> write(fs, file, "changed");
            case "truncate" -> fs.truncate(file, 4);
            case "append" -> {
                try (OutputStream out = fs.append(file)) {
                    out.write('!');
                }
            }
            case "rename" -> {
                write(stock(), path("source"), "another");
                fs.renameStrictly(path("source"), file, true);
            }
            default -> {
                fs.delete(file, false);
                Files.writeString(directory.resolve("file"), "changed");
            }
        }
        assertThat(text(stock(), file)).isEqualTo(expected);
        assertThat(directory.toFile().list()).contains("file").isSubsetOf("file", ".file.crc");
    }

    @Test
    void aFileSurvivesARenameToTheNameOfItsOwnChecksum() throws IOException {
        Files.writeString(directory.resolve("file"), "kept");

        fs.rename(path("file"), path(".file.crc"));

        assertThat(text(fs, path(".file.crc"))).isEqualTo("kept");
    }

    @Test
    void aStatusIsTheStockOne() throws IOException {
        write(fs, path("a/file"), "12345");
        fs.setPermission(path("a"), new FsPermission((short) 01750));
        Files.createSymbolicLink(directory.resolve("link"), directory.resolve("a/file"));
        for (String name : List.of("a", "a/file", "link")) {
            assertThat(facts(fs.getFileStatus(path(name)))).isEqualTo(facts(stock().getFileStatus(path(name))));
        }
        assertThat(fs.getFileLinkStatus(path("link")).getSymlink()).isEqualTo(fs.makeQualified(path("a/file")));
    }

    private static List<Object> facts(FileStatus status) {
        return List.of(
                status.getPath().toString(),
                status.getLen(),
                status.isDirectory(),
                status.getBlockSize(),
                status.getModificationTime(),
                status.getPermission().toShort(),
                status.getOwner(),
                status.getGroup());
    }

    @Test
    void aListingLeavesOutLinksThatLeadNowhere() throws IOException {
        given("file", 1);
        Files.createSymbolicLink(directory.resolve("dangling"), directory.resolve("gone"));
        Files.createSymbolicLink(directory.resolve("loop"), directory.resolve("loop"));

        assertThat(names(fs.listStatus(path("")))).containsExactly("file");
    }

    @Test
    void permissionsFollowHadoopUnlessOnlyTheSiteHasChosen() throws IOException {
        siteHints("*.shared file_perm 0640\n");
        write(fs, path("plain"), "");
        write(fs, path("a.shared"), "");
        write(configured("fs.permissions.umask-mode", "002"), path("open"), "");
        fs.createFile(path("b.shared"))
                .permission(new FsPermission("600"))
                .build()
                .close();

        assertThat(List.of(modeOf("plain"), modeOf("a.shared"), modeOf("open"), modeOf("b.shared")))
                .containsExactly(0644, 0640, 0664, 0600);
    }

    @Test
    void aNewDirectoryKeepsTheGroupBitOfItsParent() throws IOException {
        Files.setAttribute(directory, "unix:mode", 02770);

        fs.mkdirs(path("child"), new FsPermission("750"));

        assertThat(modeOf("child")).isEqualTo(02750);
    }

    @Test
    void aTreeCannotMoveIntoItself() throws IOException {
        write(fs, path("tree/file"), "kept");

        assertThatThrownBy(() -> fs.rename(path("tree"), path("tree/below"))).hasMessageContaining("into itself");
        assertThat(text(fs, path("tree/file"))).isEqualTo("kept");
    }

    private int modeOf(String name) throws IOException {
        return (Integer) Files.getAttribute(directory.resolve(name), "unix:mode") & 07777;
    }
}
