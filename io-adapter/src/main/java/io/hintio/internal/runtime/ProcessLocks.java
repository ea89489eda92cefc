package io.hintio.internal.runtime;

import io.hintio.core.FileInfo.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Keeps hintio from closing a file while it holds one of the JDK's locks on it, and from locking during a close. Those
 * locks belong to the process, which loses them when it closes any descriptor of the file. That is also why the state
 * is static. If a file's identity is unknown, its close is treated as a close of every file.
 */
public final class ProcessLocks {
    private static final Object GUARD = new Object();
    private static final Map<Identity, Integer> LOCKS = new HashMap<>();

    /** The closes that are running or waiting. Both block new locks, which could otherwise delay a close for ever. */
    private static final Map<Optional<Identity>, Integer> CLOSES = new HashMap<>();

    private static final List<WaitingClose> WAITING = new ArrayList<>();

    private record WaitingClose(Optional<Identity> file, Runnable start) {}

    private ProcessLocks() {}

    /** Whether a lock may be taken now. If so, {@link #endLock} must follow. */
    public static boolean tryBeginLock(Identity file) {
        synchronized (GUARD) {
            if (CLOSES.containsKey(Optional.of(file)) || CLOSES.containsKey(Optional.<Identity>empty())) {
                return false;
            }
            LOCKS.merge(file, 1, Integer::sum);
            return true;
        }
    }

    public static void endLock(Identity file) {
        List<WaitingClose> free;
        synchronized (GUARD) {
            countDown(LOCKS, file);
            Predicate<WaitingClose> isFree = close -> !isLocked(close.file);
            free = WAITING.stream().filter(isFree).toList();
            WAITING.removeIf(isFree);
        }
        free.forEach(close -> Loop.guarded(close.start));
    }

    /** Starts a close at once, or on the loop when the file's locks have ended. {@link #endClose} must follow it. */
    public static void beginClose(Optional<Identity> file, Loop loop, Runnable start) {
        synchronized (GUARD) {
            CLOSES.merge(file, 1, Integer::sum);
            if (isLocked(file)) {
                WAITING.add(new WaitingClose(file, () -> loop.execute(start)));
                return;
            }
        }
        start.run();
    }

    /** Whether a close may start now. If so, {@link #endClose} must follow it. */
    public static boolean tryBeginClose(Optional<Identity> file) {
        synchronized (GUARD) {
            if (isLocked(file)) {
                return false;
            }
            CLOSES.merge(file, 1, Integer::sum);
            return true;
        }
    }

    public static void endClose(Optional<Identity> file) {
        synchronized (GUARD) {
            countDown(CLOSES, file);
        }
    }

    private static boolean isLocked(Optional<Identity> file) {
        return file.isPresent() ? LOCKS.containsKey(file.get()) : !LOCKS.isEmpty();
    }

    private static <K> void countDown(Map<K, Integer> counts, K key) {
        counts.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
    }
}
