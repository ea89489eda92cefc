package io.hintio.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.Acls;
import io.hintio.testing.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may use a partner copy, a seal and a restored file. */
class RestoreAccessTest {
    private static final Info COPY = Info.of("hintio_partner_copy", "enable");

    @TempDir
    Path root;

    private HintIO io;
    private Path file;

    @BeforeEach
    void protectAFile() {
        Acls.shell(root, """
                echo '*:* own' > local.map; echo '*:own *:partner' > pairs.map
                mkdir -p own/closed/open partner; chown 1234:3002 own/closed; chmod 750 own/closed
                setfacl -d -m u:5555:r own/closed
                cd own/closed/open; touch f; chown 1234:3001 f; chmod 600 f
                setfacl -m u:4242:rw f; setfattr -n user.note -v kept f
                """);
        file = root.resolve("own/closed/open/f");
        io = HintIO.builder()
                .settings(Fixtures.settings(
                        "HINTIO_LOCAL_DEVICES", root + "/local.map", "HINTIO_REMOTE_DEVICES", root + "/pairs.map"))
                .build();
        io.withFile(
                        "local:closed/open/f",
                        Mode.WRITE.and(Mode.REPLACE),
                        COPY,
                        open -> open.write(0, UTF_8.encode("content")))
                .block();
    }

    @AfterEach
    void close() {
        io.close();
    }

    private void restore() {
        io.withFile("local:closed/open/f", Mode.READ, COPY, ParallelFile::size).block();
        assertThat(file).hasContent("content");
    }

    private List<String> accessUpToTheDevice() {
        return Stream.iterate(file, path -> !path.equals(root), Path::getParent)
                .map(Acls::describe)
                .toList();
    }

    @Test
    void aLostDriveComesBackWithTheAccessToTheFileAndItsDirectories() {
        List<String> before = accessUpToTheDevice();
        Acls.shell(root, "rm -r own");

        restore();

        assertThat(accessUpToTheDevice()).isEqualTo(before);
    }

    @Test
    void aDamagedFilePassesOnTheAccessThatItHasNow() {
        Acls.shell(file.getParent(), "echo damage > f; setfacl -b f");

        restore();

        assertThat(Acls.describe(file)).isEqualTo("600 1234:3001 user.note=\"kept\"");
    }

    @Test
    void theCopyIsPrivateAndTheSealIsOpenToTheFilesUsersAlone() {
        assertThat(Acls.shell(root, "stat -c '%a %u' partner/.hintio/copies/*")).isEqualTo("600 0\n");
        Path seal = root.resolve(Acls.shell(root, "echo own/.hintio/seals/*").strip());
        assertThat(Acls.describe(seal) + " user.note=\"kept\"").isEqualTo(Acls.describe(file));
    }
}
