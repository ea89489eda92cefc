package io.hintio;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Fixtures;
import io.hintio.testing.SwappedTree;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WalkWithoutNativeCodeTest {
    @Test
    void aWalkGivesNoAttributesFromBehindALinkThatTakesADirectorysPlace(@TempDir Path directory) throws IOException {
        try (HintIO io = HintIO.builder()
                .settings(Fixtures.settings("HINTIO_QUEUE_DEPTH", "1"))
                .build()) {
            assertThat(SwappedTree.walk(io, directory)).isNotEmpty().allMatch(file -> file.size() == 0);
        }
    }
}
