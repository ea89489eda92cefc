package io.hintio.hadoop.internal.commit;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/**
 * Moves files between directories. Linux makes such renames one at a time for a whole mount, whereas a link and an
 * unlink lock one directory each. So it links where that is known or found to work. Any thread may use it.
 */
final class Mover {
    /** A link costs CephFS more than a rename's wait, and BeeGFS may make a symbolic one. */
    private static final Set<String> TYPES_THAT_LINK = Set.of("ufs", "nfs");

    private final Store store;
    private volatile boolean links;

    Mover(Store store, Path table) throws IOException {
        this.store = store;
        this.links = TYPES_THAT_LINK.contains(store.typeOf(table));
    }

    /** The new name must be free. */
    void move(Path from, Path to) throws IOException {
        if (links && link(from, to)) {
            Tolerant.quietly(() -> store.names().delete(from));
        } else if (!Tolerant.unless(() -> store.names().rename(from, to), Errno.EXDEV)) {
            store.copy(from, to);
        }
    }

    private boolean link(Path from, Path to) throws IOException {
        boolean made = Tolerant.unless(
                () -> store.names().createLink(to, from),
                Errno.EXDEV,
                Errno.EPERM,
                Errno.EACCES,
                Errno.EOPNOTSUPP,
                Errno.ENOSYS,
                Errno.EINVAL);
        // Some storage answers with a symbolic link, which would dangle once the old name is gone.
        if (made && store.names().lstat(to).kind() != FileInfo.Kind.LINK) {
            return true;
        }
        links = false;
        if (made) {
            store.names().delete(to);
        }
        return false;
    }
}
