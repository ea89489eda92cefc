package io.hintio.provider.internal;

import static java.util.Objects.requireNonNullElse;

import io.hintio.BlockingFile;
import io.hintio.core.FileInfo;
import java.util.HashMap;
import java.util.Map;

/** What this JVM's channels and mappings of one file have in common: their locks, and whether buffers are safe. */
final class SharedFile {
    /** Guarded by itself, as is each file's state. */
    private static final Map<Object, SharedFile> IN_USE = new HashMap<>();

    final LockTable locks = new LockTable();

    private final Object key;
    private int users;
    private boolean written;

    private SharedFile(Object key) {
        this.key = key;
    }

    /**
     * Counts a channel or a mapping as a user of the file, until it calls {@link #leave}. If one user could then change
     * the file behind another's buffers, they all do without.
     */
    static SharedFile join(BlockingFile file, boolean writes) {
        FileInfo.Identity identity = file.identity().orElse(null);
        SharedFile fresh = new SharedFile(identity != null ? identity : new Object());
        SharedFile joined;
        boolean contested;
        synchronized (IN_USE) {
            joined = requireNonNullElse(IN_USE.putIfAbsent(fresh.key, fresh), fresh);
            joined.users++;
            joined.written |= writes;
            contested = joined.written && joined.users > 1;
        }
        if (contested && identity != null) {
            BufferedChannels.stop(identity);
        }
        return joined;
    }

    void leave() {
        synchronized (IN_USE) {
            if (--users == 0) {
                IN_USE.remove(key);
            }
        }
    }
}
