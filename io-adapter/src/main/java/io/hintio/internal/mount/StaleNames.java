package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The rules for a client that may remember a name wrongly: as missing, or as a file that another host has since deleted
 * or replaced. Everything here blocks, and runs on the turn of the call that it serves.
 */
public final class StaleNames {
    private StaleNames() {}

    /** A blocking call about a name. */
    @FunctionalInterface
    public interface Attempt<T extends @Nullable Object> {
        T make() throws IOException;
    }

    /** Makes a call on what the server has under the name now. It is repeated once if the client's memory failed it. */
    public static <T extends @Nullable Object> T call(Mount mount, Namespace namespace, Path path, Attempt<T> attempt)
            throws IOException {
        confirm(mount, namespace, path);
        try {
            return attempt.make();
        } catch (IOException | HintIOException failure) {
            if (!mayBeToBlame(mount, failure)) {
                throw failure;
            }
            refreshAfter(failure, mount, namespace, path, Namespace.Doubt.MAY_EXIST);
            return attempt.make();
        }
    }

    /** Has a client that remembers names check this one. That costs no round trip if it does not know the name. */
    public static void confirm(Mount mount, Namespace namespace, Path path) {
        if (mount.coherence().remembersNames()) {
            namespace.refresh(path, Namespace.Doubt.MAY_HAVE_CHANGED);
        }
    }

    /** Whether the failure may come from the client's memory, so that {@link #refreshAfter} and a repeat may help. */
    public static boolean mayBeToBlame(Mount mount, Throwable failure) {
        return Failures.is(failure, Errno.ESTALE)
                || (mount.coherence().remembersNames() && Failures.is(failure, Errno.ENOENT));
    }

    /** A stale handle may be that of any directory on the way. */
    public static void refreshAfter(
            Throwable failure, Mount mount, Namespace namespace, Path path, Namespace.Doubt doubt) {
        if (Failures.is(failure, Errno.ESTALE)) {
            refreshWholePath(mount, namespace, path, doubt);
        } else {
            mount.count(NameCall.REFRESH, 1);
            namespace.refresh(path, doubt);
        }
    }

    /** Refreshes each component from the top down, except those of the mount point itself. */
    public static void refreshWholePath(Mount mount, Namespace namespace, Path path, Namespace.Doubt doubt) {
        Path above = requireNonNull(path.getRoot());
        for (Path name : path) {
            above = above.resolve(name);
            if (!(mount.point() + "/").startsWith(above + "/")) {
                mount.count(NameCall.REFRESH, 1);
                namespace.refresh(above, doubt);
            }
        }
    }
}
