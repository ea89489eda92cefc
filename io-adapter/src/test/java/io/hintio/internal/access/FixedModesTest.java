package io.hintio.internal.access;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Storage that gives every file the mode 0755 and accepts a chmod without a word, as an SMB mount does. */
class FixedModesTest {
    private static FileInfo withMode(int permissions) {
        return new FileInfo(
                Path.of("/f"),
                FileInfo.Kind.FILE,
                0,
                Instant.EPOCH,
                Instant.EPOCH,
                permissions,
                "a",
                "b",
                new FileInfo.Identity(1, 1),
                1);
    }

    private static void apply(int permissions) throws IOException {
        Namespace fixed = (Namespace) Proxy.newProxyInstance(
                Namespace.class.getClassLoader(),
                new Class<?>[] {Namespace.class},
                (proxy, method, arguments) -> method.getName().equals("stat") ? withMode(0755) : List.of());
        AccessTransfer.apply(fixed, Path.of("/f"), new FileAttributes(withMode(permissions), Map.of(), Set.of()));
    }

    @Test
    void onlyAFileThatEverybodyMayReadIsAccepted() throws IOException {
        apply(0644);

        assertThatThrownBy(() -> apply(0640)).hasMessageContaining("cannot be changed from 0755 to 0640");
    }
}
