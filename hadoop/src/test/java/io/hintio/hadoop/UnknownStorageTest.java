package io.hintio.hadoop;

import static io.hintio.hadoop.FileSystemFixture.names;
import static io.hintio.hadoop.FileSystemFixture.text;
import static io.hintio.hadoop.FileSystemFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's calls on storage that hintio trusts with nothing, and where it takes the careful way. */
class UnknownStorageTest {
    private SlowFs unknown;
    private HintIO io;
    private FileSystem fs;
    private FileContext context;

    @BeforeEach
    void mount(@TempDir java.nio.file.Path scratch) throws Exception {
        unknown = SlowFs.mount(scratch, Duration.ZERO);
        io = HintIO.builder().settings(Fixtures.settings()).build();
        fs = FileSystemFixture.initialized(new HintFileSystem(io), new Configuration(false));
        context = FileContextTest.context(io);
    }

    @AfterEach
    void unmount() {
        if (unknown != null) {
            io.close();
            unknown.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "no-links"})
    void aJobWritesCommitsAppendsAndReads(String out) throws IOException {
        write(fs, path(out + "/_temporary/attempt/part"), "rows");
        assertThat(fs.rename(path(out + "/_temporary/attempt"), path(out + "/_temporary/task")))
                .isTrue();
        assertThat(fs.rename(path(out + "/_temporary/task/part"), path(out + "/part")))
                .isTrue();
        assertThat(fs.delete(path(out + "/_temporary"), true)).isTrue();
        try (OutputStream more = fs.append(path(out + "/part"))) {
            more.write('!');
        }

        assertThat(names(fs.listStatus(path(out)))).containsExactly("part");
        assertThat(text(fs, path(out + "/part"))).isEqualTo("rows!");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/part"})
    void onlyTheFirstFileOrDirectoryGetsAName(String content) throws IOException {
        write(fs, path("first" + content), "first");
        write(fs, path("second" + content), "second");

        context.rename(path("first"), path("name"));

        assertThatThrownBy(() -> context.rename(path("second"), path("name")))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThat(text(fs, path("name" + content))).isEqualTo("first");
        assertThat(unknown.backing().toFile().list())
                .containsExactlyInAnyOrder(
                        content.isEmpty()
                                ? new String[] {"name", ".name.crc", "second", ".second.crc"}
                                : new String[] {"name", "second"});
    }

    @Test
    void withoutHardLinksOnlyTheRenameThatPromisesExclusionIsRefused() throws IOException {
        write(fs, path("no-links/draft"), "commit");

        assertThatIOException()
                .isThrownBy(() -> context.rename(path("no-links/draft"), path("no-links/name")))
                .withMessageContaining("hard link");
        assertThat(unknown.backing().resolve("no-links").toFile().list())
                .containsExactlyInAnyOrder("draft", ".draft.crc");

        context.rename(path("no-links/draft"), path("no-links/name"), Options.Rename.OVERWRITE);
        assertThat(text(fs, path("no-links/name"))).isEqualTo("commit");
    }

    private Path path(String name) {
        return new Path(unknown.resolve(name).toString());
    }
}
