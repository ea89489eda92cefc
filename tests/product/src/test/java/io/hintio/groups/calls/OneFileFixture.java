package io.hintio.groups.calls;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test the name of a file that does not exist yet, in a directory of its own. */
abstract class OneFileFixture {
    @TempDir
    Path directory;

    Path path;

    @BeforeEach
    void name() {
        path = directory.resolve("f");
    }
}
