package io.hintio.bridge.internal.posix;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Partner copies need the namespace's lock, which {@link PosixNamespace} has to pass on. */
class PartnerCopyOnPosixTest {
    @Test
    void aDamagedFileIsRestored(@TempDir Path root) throws IOException {
        Path own = Files.createDirectory(root.resolve("own"));
        Files.createDirectory(root.resolve("partner"));
        Path local = Files.writeString(root.resolve("local.map"), "*:* own");
        Path pairs = Files.writeString(root.resolve("pairs.map"), "*:own *:partner");
        Settings settings = Settings.of(Map.of(
                "HINTIO_DRIVERS", "posix",
                "HINTIO_LOCAL_DEVICES", local.toString(),
                "HINTIO_REMOTE_DEVICES", pairs.toString()));
        Info copy = Info.of("hintio_partner_copy", "enable");
        byte[] content = {1, 2, 3};
        try (HintIO io = HintIO.builder().settings(settings).build()) {
            io.withFile("local:a", Mode.WRITE.and(Mode.REPLACE), copy, file -> file.write(0, ByteBuffer.wrap(content)))
                    .block();
            Files.writeString(own.resolve("a"), "bad");
            io.withFile("local:a", Mode.READ, copy, file -> file.size()).block();
        }
        assertThat(own.resolve("a")).hasBinaryContent(content);
    }
}
