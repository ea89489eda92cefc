package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Works around a network client whose cache of names is out of date. Such a client may take a name for missing, or
 * resolve it to a file that another host has since deleted or replaced. Every method blocks, and runs within the
 * mount's turn of the call that it serves.
 */
public final class StaleNames {
    private StaleNames() {}

    /**
     * Makes a call on the file that the server has under the name now. If the call fails in a way that a stale cache
     * could explain, the name is refreshed and the call is repeated once.
     */
    public static <T extends @Nullable Object> T call(Mount mount, Namespace namespace, Path path, Work<T> attempt)
            throws IOException {
        confirm(mount, namespace, path);
        return retrying(mount, namespace, path, attempt);
    }

    /** As {@link #call}, for a call that creates the name. The kernel then checks it with the server unasked. */
    public static <T extends @Nullable Object> T retrying(Mount mount, Namespace namespace, Path path, Work<T> attempt)
            throws IOException {
        try {
            return attempt.run();
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.EEXIST) && HiddenCaches.wasOnlyRemembered(mount, namespace, path)) {
                return retrying(mount, namespace, path, attempt);
            }
            boolean settled =
                    Failures.is(failure, Errno.ENOENT) && mount.trust().has(Trait.RECHECKS_MISSING_NAMES);
            if (settled || !mayBeToBlame(mount, failure)) {
                throw failure;
            }
            refreshAfter(failure, mount, namespace, path, Namespace.Doubt.MAY_EXIST);
            return attempt.run();
        }
    }

    /**
     * Has a client that caches names check this one with its server. If it has not cached the name, that costs no extra
     * round trip.
     */
    public static void confirm(Mount mount, Namespace namespace, Path path) {
        if (!mount.trust().has(Property.FRESH_NAMES)) {
            namespace.refresh(path, Namespace.Doubt.MAY_HAVE_CHANGED);
        }
    }

    /** As {@link #confirm}, for a call that must not get an old file or old bytes: an open, or a publication. */
    public static void confirmFile(Mount mount, Namespace namespace, Path path) {
        if (!mount.trust().has(Property.FRESH_NAMES)) {
            namespace.refresh(path, Namespace.Doubt.MAY_HAVE_CHANGED);
            HiddenCaches.dropBeforeOpen(mount, namespace, path);
        }
    }

    /** Whether a stale cache could explain the failure, so that {@link #refreshAfter} and a repeat may help. */
    public static boolean mayBeToBlame(Mount mount, Throwable failure) {
        return Failures.is(failure, Errno.ESTALE)
                || (!mount.trust().has(Property.FRESH_NAMES) && Failures.is(failure, Errno.ENOENT));
    }

    /**
     * Refreshes the name after a failed call. After {@code ESTALE} it refreshes the whole path, since the stale handle
     * may be that of any directory in it.
     */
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
        HiddenCaches.dropBeforeOpen(mount, namespace, path);
    }
}
