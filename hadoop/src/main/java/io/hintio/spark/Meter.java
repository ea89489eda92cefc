package io.hintio.spark;

import io.hintio.hadoop.HintFileSystem;
import java.io.IOException;
import java.io.UncheckedIOException;

/** What this JVM has done since the application began. A notebook's JVM may have run others before. */
final class Meter {
    private final HintFileSystem fileSystem;
    private final Counts atStart;

    Meter(HintFileSystem fileSystem) throws IOException {
        this.fileSystem = fileSystem;
        this.atStart = Counts.of(fileSystem.stats());
    }

    Counts read() {
        try {
            return Counts.of(fileSystem.stats()).minus(atStart);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
