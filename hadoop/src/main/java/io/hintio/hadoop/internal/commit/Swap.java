package io.hintio.hadoop.internal.commit;

import io.hintio.core.Errno;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The replacement of one name, with no step that deletes anything. What is there moves aside, and a directory that was
 * filled beforehand may take its place. Both have hidden names beside it, and so are on its mount.
 */
final class Swap {
    final Path target;
    final Path fresh;
    final Path old;
    final String label;
    private final Store store;

    /** Whether there is a fresh directory. It is set before any step. */
    boolean hasFresh;

    private volatile boolean begun;
    private volatile boolean installing;

    /** The label begins the hidden names, and must be unique to the job and the target. */
    Swap(Store store, Path target, String label) {
        this.store = store;
        this.target = target;
        this.label = label;
        // Spark would take a name with an equals sign for a partition, despite its underscore.
        String name = Lanes.endOf(target).replace('=', '-');
        this.fresh = target.resolveSibling(label + "-new-" + name);
        this.old = target.resolveSibling(label + "-old-" + name);
    }

    void make() throws IOException {
        begun = true;
        Tolerant.unless(() -> store.names().rename(target, old), Errno.ENOENT);
        if (hasFresh) {
            installing = true;
            // A job that starts at this moment takes the gap for a crash, and makes the rename itself.
            if (!Tolerant.unless(() -> store.names().rename(fresh, target), Errno.ENOENT) && !store.has(target)) {
                throw new IOException(fresh + " has been removed by another program");
            }
        }
    }

    /** It goes by what the storage has, since a rename that reported a failure may still have been made. */
    void undo() throws IOException {
        if (installing && !store.has(fresh)) {
            Tolerant.unless(() -> store.names().rename(target, fresh), Errno.ENOENT);
        }
        if (begun) {
            Tolerant.unless(() -> store.names().rename(old, target), Errno.ENOENT);
        }
        if (hasFresh) {
            Tolerant.tidy(() -> store.names().deleteTree(fresh));
        }
    }

    /** Makes the second rename for a driver that died after the first. Returns whether that was needed. */
    boolean finishIfInterrupted() throws IOException {
        return store.has(old)
                && !store.has(target)
                && Tolerant.unless(
                        () -> store.names().rename(fresh, target), Errno.ENOENT, Errno.ENOTEMPTY, Errno.EEXIST);
    }

    void deleteOld() {
        Tolerant.tidy(() -> store.names().deleteTree(old));
    }
}
