package io.hintio.internal.open;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import io.hintio.internal.nio.JdkNamespace;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StripingTest {
    @Test
    void theDriverStillGetsTheHintsOfAFileThatWasCreatedWithALayout() throws IOException {
        Info hints = Info.of("striping_factor", "3");
        OpenRequest asked = new OpenRequest(
                Path.of("/a"),
                Set.of(Flag.WRITE, Flag.CREATE, Flag.EXCLUSIVE, Flag.TRUNCATE),
                0644,
                Fixtures.volume("lustre", 4096),
                hints);
        FileSystemType.Layouts creating = new FileSystemType.Layouts() {
            @Override
            public boolean create(Path path, int permissions, Info striping) {
                return true;
            }

            @Override
            public Info read(Path path) {
                return hints;
            }
        };

        OpenRequest rest = Striping.create(creating, new JdkNamespace(), asked, hints);

        assertThat(rest.flags()).containsExactlyInAnyOrder(Flag.WRITE, Flag.TRUNCATE);
        assertThat(rest.hints()).isEqualTo(hints);
    }
}
