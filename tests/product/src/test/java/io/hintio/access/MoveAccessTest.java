package io.hintio.access;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.provider.HintPaths;
import io.hintio.testing.Acls;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The provider's copies, and its moves between mounts. */
class MoveAccessTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"touch", "mkdir"})
    void aMoveKeepsWhoMayUseTheEntry(String make) throws IOException {
        Acls.shell(directory, make + " entry; chown 1234:3001 entry; chmod 2700 entry; setfacl -m u:4242:rw entry");
        String before = Acls.describe(directory.resolve("entry"));
        try (Tmpfs other = Tmpfs.mount(directory, 1 << 20);
                HintIO io = HintIO.create()) {
            Acls.shell(other.path(), "setfacl -d -m u:5555:rwx .");

            Files.move(HintPaths.wrap(directory.resolve("entry"), io), HintPaths.wrap(other.resolve("entry"), io));

            assertThat(Acls.describe(other.resolve("entry"))).isEqualTo(before);
        }
    }

    @Test
    void aMoveToStorageWithoutAclsAdmitsNobodyNew() throws IOException {
        Acls.shell(directory, "touch f; chmod 664 f; setfacl -m u:4242:rw,g::r,g:3001:- f");
        try (SlowFs plain = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = HintIO.create()) {
            Files.move(HintPaths.wrap(directory.resolve("f"), io), HintPaths.wrap(plain.resolve("f"), io));

            assertThat(Acls.describe(plain.backing().resolve("f"))).isEqualTo("640 0:0");
        }
    }

    @Test
    void aCopyThroughALinkHasTheAttributesOfTheFile() throws IOException {
        Acls.shell(directory, "touch f; setfacl -m u:4242:- f; setfattr -n user.a -v b f; ln -s f link");
        try (HintIO io = HintIO.create()) {
            Path top = HintPaths.wrap(directory, io);
            Files.copy(top.resolve("link"), top.resolve("copy"), COPY_ATTRIBUTES);
        }
        assertThat(Acls.describe(directory.resolve("copy"))).isEqualTo(Acls.describe(directory.resolve("f")));
    }

    @Test
    void neitherACopyNorAMoveReadsADescriptorThatWasKeptOpen() throws IOException {
        Path plain = Files.writeString(directory.resolve("report"), "old");
        try (Tmpfs other = Tmpfs.mount(directory, 1 << 20);
                HintIO io = HintIO.create()) {
            Path source = HintPaths.wrap(plain, io, Info.of("hintio_keep_open", "1h"));
            assertThat(Files.readString(source)).isEqualTo("old");
            Files.move(Files.writeString(directory.resolve("draft"), "new"), plain, REPLACE_EXISTING);

            Files.copy(source, HintPaths.wrap(other.resolve("copied"), io));
            Files.move(source, HintPaths.wrap(other.resolve("moved"), io));

            assertThat(other.resolve("copied")).hasContent("new");
            assertThat(other.resolve("moved")).hasContent("new");
        }
    }
}
