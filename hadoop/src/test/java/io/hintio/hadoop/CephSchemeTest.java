package io.hintio.hadoop;

import static io.hintio.hadoop.FileSystemFixture.names;
import static io.hintio.hadoop.FileSystemFixture.stock;
import static io.hintio.hadoop.FileSystemFixture.text;
import static io.hintio.hadoop.FileSystemFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.testing.CephFs;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code cephfs:///} paths, beside a mount of the same file system. */
class CephSchemeTest {
    private final Configuration conf = new Configuration(false);

    @Test
    void hadoopFindsTheSchemeWithNoSettingAndAHostIsRefused() throws IOException {
        assertThat(FileSystem.getFileSystemClass("cephfs", conf)).isEqualTo(HintCephFileSystem.class);
        assertThatThrownBy(() -> new Path("cephfs://data/table").getFileSystem(conf))
                .hasMessageContaining("Write cephfs:///PATH");
    }

    @Test
    void whatItWritesIsOnTheMountWithStocksChecksums(@TempDir java.nio.file.Path local) throws IOException {
        java.nio.file.Path mounted = CephFs.directory().truth();
        Path top = new Path(CephFs.withoutMount(mounted).toString());
        try (HintIO io = HintIO.builder()
                        .settings(Fixtures.settings("CEPH_CONF", CephFs.sharedConfiguration()))
                        .build();
                FileSystem fs = new HintCephFileSystem(io)) {
            fs.initialize(URI.create("cephfs:///"), conf);
            Path draft = new Path(top, "a/draft");
            Path name = new Path(top + "/b/12:00");
            write(fs, draft, "text");
            write(fs, new Path(top, "taken"), "other");

            assertThat(fs.rename(draft, new Path(top, "taken"))).isFalse();
            assertThat(fs.rename(draft, name)).isTrue();
            assertThat(fs.listFiles(name.getParent(), true).next().getPath()).isEqualTo(name);
            assertThat(names(fs.globStatus(new Path(top, "*/12*")))).containsExactly("12:00");
            assertThat(names(fs.listStatus(new Path("/")))).isNotEmpty();
            assertThat(text(fs, name)).isEqualTo("text");
            assertThat(text(stock(), new Path(mounted + "/taken"))).isEqualTo("other");

            fs.copyFromLocalFile(
                    new Path(Files.writeString(local.resolve("in"), "local").toString()), top);
            fs.copyToLocalFile(new Path(top, "in"), new Path(local + "/out"));
            assertThat(local.resolve("out")).hasContent("local");

            Files.writeString(mounted.resolve("taken"), "OTHER");
            assertThatThrownBy(() -> text(fs, new Path(top, "taken"))).isInstanceOf(ChecksumException.class);
            assertThat(fs.delete(new Path(top, "b"), true)).isTrue();
            assertThat(fs.exists(name)).isFalse();
        }
    }
}
