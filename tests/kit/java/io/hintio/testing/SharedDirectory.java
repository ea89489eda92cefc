package io.hintio.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One directory of a storage server, as three hosts see it. Each has caches of its own.
 *
 * @param a through one client
 * @param b through another
 * @param truth what the server holds: its own directory, or a third client that caches no data
 */
public record SharedDirectory(Path a, Path b, Path truth) {
    /** The client of a rank: ranks take the two in turn. */
    public Path client(int rank) {
        return rank % 2 == 0 ? a : b;
    }

    /** A new, empty directory in this one, which every client has seen. */
    public SharedDirectory fresh() {
        try {
            // Named as JUnit's are, so that LeakCheck watches its files.
            Path name = Files.createTempDirectory(truth, "junit-").getFileName();
            return new SharedDirectory(
                    a.resolve(name).toRealPath(), b.resolve(name).toRealPath(), truth.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
