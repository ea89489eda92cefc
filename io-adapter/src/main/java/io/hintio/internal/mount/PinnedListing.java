package io.hintio.internal.mount;

import io.hintio.internal.runtime.Pin;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A driver's listing of a pinned directory. The driver sees paths through the pin, and this class turns them back into
 * the paths that the caller knows.
 *
 * @param directory the directory's path as the caller knows it
 */
record PinnedListing(Path directory, Pin pin, Namespace.Listing entries) implements Namespace.Listing {
    /** Starts the listing, which then owns the pin. If that fails, this closes the pin. Blocks. */
    static PinnedListing open(Namespace driver, Path directory, Pin pin) throws IOException {
        try {
            return new PinnedListing(directory, pin, driver.list(pin.path()));
        } catch (IOException | RuntimeException failure) {
            pin.close();
            throw failure;
        }
    }

    /** The entry's path through the pin. It stays in this directory even if the directory's name becomes a link. */
    Path reach(Path entry) {
        return pin.path().resolve(entry.getFileName());
    }

    @Override
    public Namespace.@Nullable Entry next() throws IOException {
        Namespace.Entry entry = entries.next();
        if (entry == null) {
            return null;
        }
        Path path = directory.resolve(entry.path().getFileName());
        return new Namespace.Entry(path, entry.info() == null ? null : FileInfos.at(path, entry.info()));
    }

    @Override
    public boolean isAt(Path path) throws IOException {
        return entries.isAt(path);
    }

    @Override
    public void close() throws IOException {
        try (pin) {
            entries.close();
        }
    }
}
