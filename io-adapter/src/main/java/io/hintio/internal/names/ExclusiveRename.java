package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;

/** Renames only if the new name is free. The server decides that in one step, so of several hosts exactly one wins. */
final class ExclusiveRename {
    private static final Logger LOG = Logs.of(ExclusiveRename.class);

    private ExclusiveRename() {}

    /** Blocks. */
    static void make(Mount mount, Namespace namespace, Path from, Path to) throws IOException {
        StaleNames.confirm(mount, namespace, to);
        if (!mount.coherence().ignoresNoReplace() && namespace.renameIfAbsent(from, to)) {
            return;
        }
        mount.count(NameCall.LINK, 1);
        try {
            namespace.createLink(to, from);
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.EPERM, Errno.EOPNOTSUPP, Errno.ENOSYS)) {
                throw new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION,
                        "this storage and driver cannot rename without replacing, and a hard link, which no directory can have, was refused",
                        Errno.EOPNOTSUPP,
                        failure);
            }
            throw failure;
        }
        mount.count(NameCall.DELETE, 1);
        try {
            namespace.deleteFile(from);
        } catch (IOException | HintIOException failure) {
            // The rename has taken effect, and others may be reading the new name already. So a failure to remove the
            // old name gives only a warning.
            LOG.warn(
                    "{}",
                    Failures.during("remove the old name", from.toString(), failure)
                            .getMessage());
        }
    }
}
