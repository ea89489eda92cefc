package snippets;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsTest extends Page {
    @Test
    void thePrefixAndTheCodeBeatTheEnvironment() throws IOException {
        Files.writeString(Path.of("io.hints"), "ind_rd_buffer_size 8192\n");
// From settings.md:
Settings settings = Settings.fromEnvironment()
        .withPrefix("MYAPP")                        // MYAPP_HINTIO_THREADS beats HINTIO_THREADS
        .with("HINTIO_DRIVERS", "^uring")
        .with("ROMIO_HINTS", "/opt/myapp/io.hints");
HintIO io = HintIO.builder().settings(settings).build();
// End.
        try (io) {
            assertThat(io.settings().block())
                    .filteredOn(setting -> setting.variable().equals("HINTIO_THREADS"))
                    .extracting(setting -> setting.value())
                    .containsExactly("7");
            assertThat(io.hints("data").block().driver()).isNotEqualTo("uring");
            assertThat(io.hints("data").block().get("ind_rd_buffer_size").orElseThrow().value()).isEqualTo("8192");
        }
    }

    @Test
    void theComponents() {
        String listing = printed(() -> {
// From components.md:
for (ComponentInfo component : io.components().block()) {
    System.out.println(component.name() + " " + component.state() + " " + component.reason());
    component.resources().block().forEach(System.out::println);
}
// End.
        });
        assertThat(listing).contains("nio AVAILABLE", "posix ", "uring ", "cephfs ");
    }
}
