package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.BlockingFile;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What this JVM's channels and mappings of one file have in common: their locks, and whether buffers are safe. */
final class SharedFile {
    private static final Map<Object, SharedFile> IN_USE = new ConcurrentHashMap<>();

    final LockTable locks = new LockTable();

    private final Object key;

    // Changed only inside a compute of its entry in IN_USE.
    private int users;
    private boolean written;
    private volatile boolean contested;

    private SharedFile(Object key) {
        this.key = key;
    }

    /** Counts a channel or a mapping as a user of the file, until it calls {@link #leave}. */
    static SharedFile join(BlockingFile file, boolean writes) {
        Object key = file.identity().map(Object.class::cast).orElseGet(Object::new);
        return requireNonNull(IN_USE.compute(key, (same, known) -> {
            SharedFile joined = known != null ? known : new SharedFile(key);
            joined.users++;
            joined.written |= writes;
            joined.contested |= joined.written && joined.users > 1;
            return joined;
        }));
    }

    void leave() {
        IN_USE.compute(key, (same, known) -> --users == 0 ? null : this);
    }

    /** Whether one user may change the file behind another's buffers. */
    boolean isContested() {
        return contested;
    }
}
