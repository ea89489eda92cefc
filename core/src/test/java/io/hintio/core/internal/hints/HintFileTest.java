package io.hintio.core.internal.hints;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Settings;
import io.hintio.core.internal.text.SmallFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HintFileTest {
    private static final String SYSTEM_HINTS = "cb_nodes 1\n";

    @TempDir
    Path directory;

    private Path system;

    @BeforeEach
    void writeSystemFile() throws IOException {
        system = Files.writeString(directory.resolve("romio-hints"), SYSTEM_HINTS);
    }

    private HintFile find(Object romioHints) {
        return HintFile.find(Settings.of(Map.of("ROMIO_HINTS", romioHints.toString())), system.toString());
    }

    private void assertRefused(Object file, String reason) {
        HintFile found = find(file);

        assertThat(found.warnings).singleElement().asString().contains(file.toString(), reason);
        assertThat(found.content).asString(UTF_8).isEqualTo(SYSTEM_HINTS);
    }

    @Test
    void theNamedFileReplacesTheSystemsAndIsNotMergedWithIt() throws IOException {
        Path named = Files.writeString(directory.resolve("mine"), "striping_factor 2\n");

        assertThat(find(named).content).asString(UTF_8).isEqualTo("striping_factor 2\n");
        assertThat(find("").content).asString(UTF_8).isEqualTo(SYSTEM_HINTS);
    }

    @Test
    void havingNoHintFileAtAllIsNoFault() throws IOException {
        Files.delete(system);

        assertThat(find("")).matches(file -> file.content.length == 0 && file.warnings.isEmpty());
    }

    @Test
    void anUnreadableFileWarnsAndTheSystemsServes() {
        assertRefused(directory.resolve("missing"), "no such file");
        assertRefused(directory, "it is a directory");
    }

    @Test
    void aFileOverTheLimitIsRefusedWhole() throws IOException {
        Path full = Files.writeString(directory.resolve("full"), "\n".repeat(SmallFile.MAX_BYTES));
        Path over = Files.writeString(directory.resolve("over"), "\n".repeat(SmallFile.MAX_BYTES + 1));

        assertThat(find(full).content).hasSize(SmallFile.MAX_BYTES);
        assertRefused(over, "larger than the limit of 1 MiB");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFifoOrAnEndlessDeviceIsRefusedWithoutBeingOpened() throws Exception {
        Path fifo = directory.resolve("fifo");
        assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor())
                .isZero();

        assertRefused(fifo, "not a regular file");
        assertRefused("/dev/zero", "not a regular file");
        assertThat(find("/dev/null")).matches(file -> file.content.length == 0 && file.warnings.isEmpty());
    }

    @Test
    void survivesABroadcastWithItsWarnings() {
        HintFile file = find(directory.resolve("miss\ning"));

        assertThat(HintFile.fromBytes(file.toBytes())).isEqualTo(file).isNotEqualTo(find(""));
    }
}
