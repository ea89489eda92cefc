package io.hintio.internal.names;

import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.NameCall;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An open directory whose entries a caller that blocks takes a batch at a time. One thread at a time uses it. */
public final class DirectoryReader {
    private final Walk<Path> walk;
    private final WalkedDirectory directory;
    private boolean exhausted;

    DirectoryReader(Walk<Path> walk, Locator locator) {
        this.walk = walk;
        this.directory =
                new WalkedDirectory(null, walk.top.location(), walk.top.driver().namespace(), locator);
    }

    /** The next entries, or none after the last. The first call opens the directory. */
    public List<Path> read() {
        Location location = directory.location;
        List<Path> paths = new ArrayList<>();
        while (paths.isEmpty() && !exhausted) {
            List<Namespace.Entry> entries = Caller.blocking()
                    .call(location.mount(), NameCall.LIST, location.path(), () -> directory.read(false));
            exhausted = entries.size() < WalkedDirectory.BATCH;
            for (Namespace.Entry entry : entries) {
                Path shown = walk.shown.apply(entry.path());
                if (shown != null) {
                    paths.add(shown);
                }
            }
        }
        return paths;
    }

    public boolean isExhausted() {
        return exhausted;
    }

    /** Whether the directory's descriptor is the kernel's, and so outlives its driver. */
    public boolean isMounted() {
        return directory.location.fileSystem().onlyDriver().isEmpty();
    }

    public void close() {
        directory.location.mount().finishChange(NameCall.CLOSEDIR, directory.location.path(), directory::close);
    }
}
