package io.hintio.provider;

import static java.util.Objects.requireNonNull;

import io.hintio.BlockingFile;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What this JVM's channels on one file have in common. Each channel has buffers of its own, and the JDK promises that
 * they all see each other's changes at once. So they count their changes here, and look at the count before each call.
 */
final class SharedFile {
    private static final Map<Object, SharedFile> OPEN = new ConcurrentHashMap<>();
    private static final AtomicInteger ALL_WRITERS = new AtomicInteger();

    final AtomicLong changes = new AtomicLong();
    final LockTable locks = new LockTable();

    /**
     * True once the file has been mapped. hintio cannot see reads and writes through a mapping, so from then on no
     * channel keeps bytes in its buffers between calls.
     */
    volatile boolean mapped;

    private final Object key;
    private final Set<BlockingFile> writers = ConcurrentHashMap.newKeySet();

    /** Guarded by its entry in {@link #OPEN}. */
    private int channels;

    private SharedFile(Object key) {
        this.key = key;
    }

    static SharedFile join(BlockingFile file, boolean writable) {
        Object key = file.identity().map(Object.class::cast).orElseGet(Object::new);
        SharedFile shared = requireNonNull(OPEN.compute(key, (same, known) -> {
            SharedFile joined = known != null ? known : new SharedFile(key);
            joined.channels++;
            return joined;
        }));
        if (writable) {
            shared.writers.add(file);
            ALL_WRITERS.incrementAndGet();
        }
        return shared;
    }

    void leave(BlockingFile file) {
        if (writers.remove(file)) {
            ALL_WRITERS.decrementAndGet();
        }
        OPEN.compute(key, (same, known) -> --channels == 0 ? null : this);
    }

    static boolean anyHasWriters() {
        return ALL_WRITERS.get() > 0;
    }

    /** Makes the channels on a file write their buffered bytes. Returns false if none of them can have any. */
    static boolean flushWriters(FileInfo.Identity identity) {
        SharedFile shared = OPEN.get(identity);
        if (shared == null || shared.changes.get() == 0) {
            return false;
        }
        shared.flushWritersExcept(null);
        return true;
    }

    void flushWritersExcept(@Nullable BlockingFile own) {
        for (BlockingFile writer : writers) {
            if (!writer.equals(own)) {
                try {
                    writer.flush();
                } catch (HintIOException theirs) {
                    // Ignore it here. The other channel's file remembers the failure, and that channel will report it.
                }
            }
        }
    }
}
