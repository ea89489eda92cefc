package io.hintio.internal.runtime;

import io.hintio.core.FileInfo.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps hintio from closing a file while it holds one of the JDK's locks on it, and from locking during a close. Those
 * locks belong to the process, which loses them when it closes any descriptor of the file. That is also why the state
 * is static. If a file's identity is unknown, its close is treated as a close of every file.
 */
public final class ProcessLocks {
    private static final Object GUARD = new Object();
    private static final Map<Identity, Integer> LOCKS = new HashMap<>();

    /**
     * The newest of the closes that are running or waiting. Both kinds block new locks, which could otherwise delay a
     * close for ever. They form a linked list, since every file is closed and few are locked: a close then needs no
     * hashing.
     */
    private static @Nullable Close newest;

    private ProcessLocks() {}

    /** Whether a lock may be taken now. If so, {@link #endLock} must follow. */
    public static boolean tryBeginLock(Identity file) {
        synchronized (GUARD) {
            for (Close close = newest; close != null; close = close.older) {
                if (close.file == null || close.file.equals(file)) {
                    return false;
                }
            }
            LOCKS.merge(file, 1, Integer::sum);
            return true;
        }
    }

    public static void endLock(Identity file) {
        List<Runnable> starts = new ArrayList<>(0);
        synchronized (GUARD) {
            LOCKS.computeIfPresent(file, (same, count) -> count == 1 ? null : count - 1);
            for (Close close = newest; close != null; close = close.older) {
                if (close.waitingStart != null && !close.wouldDropLock()) {
                    starts.add(close.waitingStart);
                    close.waitingStart = null;
                }
            }
        }
        starts.forEach(Failures::guarded);
    }

    /** Starts a close at once, or on the thread that ends the file's last lock. {@link Close#end} must follow it. */
    public static void beginClose(Optional<Identity> file, Consumer<Close> start) {
        Close close = new Close(file);
        synchronized (GUARD) {
            close.register();
            if (close.wouldDropLock()) {
                close.waitingStart = () -> start.accept(close);
                return;
            }
        }
        start.accept(close);
    }

    /** The close, if it may start now, and otherwise null. {@link Close#end} must follow it. */
    public static @Nullable Close tryBeginClose(Optional<Identity> file) {
        Close close = new Close(file);
        synchronized (GUARD) {
            if (close.wouldDropLock()) {
                return null;
            }
            close.register();
            return close;
        }
    }

    /** A close of one descriptor, which keeps new locks off its file until it ends. */
    public static final class Close {
        private final @Nullable Identity file;

        // Guarded by GUARD.
        private @Nullable Close older;
        private @Nullable Close newer;
        private @Nullable Runnable waitingStart;

        private Close(Optional<Identity> file) {
            this.file = file.orElse(null);
        }

        private void register() {
            older = newest;
            if (older != null) {
                older.newer = this;
            }
            newest = this;
        }

        private boolean wouldDropLock() {
            return !LOCKS.isEmpty() && (file == null || LOCKS.containsKey(file));
        }

        /** Must be called once. */
        public void end() {
            synchronized (GUARD) {
                if (older != null) {
                    older.newer = newer;
                }
                if (newer != null) {
                    newer.older = older;
                } else {
                    newest = older;
                }
            }
        }
    }
}
