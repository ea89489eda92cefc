package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.slf4j.Logger;

/** A driver that is ready to serve, with its settings read. */
public record StartedDriver(
        String name, Set<Capability> capabilities, int queueDepth, Backend backend, Namespace namespace) {
    private static final Logger LOG = Logs.of(StartedDriver.class);

    /** Makes a directory's entries durable, where a directory can be synced at all. Blocks. */
    public void syncDirectory(Path directory) throws IOException {
        try {
            namespace.syncDirectory(directory);
        } catch (IOException | HintIOException failure) {
            // These errors mean that the user may not read the directory, or that the file system cannot sync
            // directories. They give only a warning.
            if (!Failures.is(failure, Errno.EACCES, Errno.EINVAL, Errno.EOPNOTSUPP)) {
                throw failure;
            }
            LOG.warn(
                    "{}: a new name there may not survive a power loss",
                    Failures.during("sync", directory.toString(), failure).getMessage());
        }
    }
}
