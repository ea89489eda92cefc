package io.hintio.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The kit's scripts and C sources. They may lie in a jar, where no other program can read them. */
final class Resource {
    private Resource() {}

    static Path copy(String name, Path directory) {
        try (InputStream content = Resource.class.getResourceAsStream(name)) {
            Files.copy(content, directory.resolve(name));
            return directory.resolve(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
