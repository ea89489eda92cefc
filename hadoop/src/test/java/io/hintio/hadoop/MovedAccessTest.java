package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Acls;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls that move by copying. */
class MovedAccessTest extends FileSystemFixture {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMoveToAnotherMountKeepsWhoMayReadAndTheLatestContent(boolean byRename) throws IOException {
        Acls.shell(directory, """
                mkdir tree; echo -n old > tree/f; echo -n new > draft; chown 1234:3001 tree draft
                chmod 750 tree; chmod 600 draft; setfacl -m u:4242:rw draft
                """);
        siteHints("hintio_keep_open 1h");
        assertThat(text(fs, path("tree/f"))).isEqualTo("old");
        try (Tmpfs other = Tmpfs.mount(directory, 1 << 20)) {
            Acls.shell(directory, "mv draft tree/f; setfacl -d -m u:5555:rwx " + other.path());
            String tree = Acls.describe(directory.resolve("tree"));
            String file = Acls.describe(directory.resolve("tree/f"));
            Path target = new Path(other.resolve("tree").toString());

            if (byRename) {
                assertThat(fs.rename(path("tree"), target)).isTrue();
            } else {
                fs.moveFromLocalFile(path("tree"), target);
            }

            assertThat(other.resolve("tree/f")).hasContent("new");
            assertThat(Acls.describe(other.resolve("tree"))).isEqualTo(tree);
            assertThat(Acls.describe(other.resolve("tree/f"))).isEqualTo(file);
        }
    }
}
