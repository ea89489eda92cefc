package io.hintio.internal.mount;

import io.hintio.internal.runtime.Pin;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A driver's listing of a pinned directory, whose entries can be reached through the pin.
 *
 * @param directory the name under which the entries are given
 */
record PinnedListing(Path directory, Pin pin, Namespace.Listing entries) implements Namespace.Listing {
    /** Takes over the pin, also if it fails. Blocks. */
    static PinnedListing open(Namespace driver, Path directory, Pin pin) throws IOException {
        try {
            return new PinnedListing(directory, pin, driver.list(pin.path()));
        } catch (IOException | RuntimeException failure) {
            pin.close();
            throw failure;
        }
    }

    /** The path to one of the entries that no link can redirect. */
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
