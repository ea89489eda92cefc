package io.hintio.internal.threads;

import io.hintio.internal.runtime.Failures;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a counter in shared memory changes. Another process cannot wake an event loop, and a loop must not wait. So
 * one thread looks at the counters for all ranks of the JVM. It naps for a fraction of the time since something last
 * happened, so a wait grows by at most that fraction. It ends when it has nothing to watch.
 */
public final class Lookout {
    private static final long SHORTEST_NAP = TimeUnit.MICROSECONDS.toNanos(100);
    private static final long LONGEST_NAP = TimeUnit.MILLISECONDS.toNanos(2);
    private static final int QUIET_TIME_PER_NAP = 2;
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    // Guarded by the class.
    private static final List<Watch> ADDED = new ArrayList<>();

    private static volatile @Nullable Thread thread;

    private Lookout() {}

    /** One wait for one change. */
    public static final class Watch {
        private final ByteBuffer memory;
        private final int index;
        private final long seen;
        private final Runnable changed;
        private volatile boolean cancelled;

        private Watch(ByteBuffer memory, int index, long seen, Runnable changed) {
            this.memory = memory;
            this.index = index;
            this.seen = seen;
            this.changed = changed;
        }

        public void cancel() {
            cancelled = true;
        }
    }

    /** Runs the task, which must not block, once the long at the index differs from {@code seen}. */
    public static Watch watch(ByteBuffer memory, int index, long seen, Runnable changed) {
        Watch watch = new Watch(memory, index, seen, changed);
        synchronized (Lookout.class) {
            if (thread == null) {
                Thread started = new Thread(Lookout::run, "hintio-lookout");
                started.setDaemon(true);
                started.start();
                thread = started;
            }
            ADDED.add(watch);
        }
        nudge();
        return watch;
    }

    /** Has the counters looked at now, because this JVM has changed one. */
    public static void nudge() {
        LockSupport.unpark(thread);
    }

    private static void run() {
        List<Watch> watches = new ArrayList<>();
        long lastNews = System.nanoTime();
        while (true) {
            long now = System.nanoTime();
            synchronized (Lookout.class) {
                if (!ADDED.isEmpty()) {
                    watches.addAll(ADDED);
                    ADDED.clear();
                    lastNews = now;
                } else if (watches.isEmpty() && now - lastNews >= LINGER_NANOS) {
                    thread = null;
                    return;
                }
            }
            if (tellChanges(watches)) {
                lastNews = now;
            }
            long nap = Math.max(SHORTEST_NAP, Math.min((now - lastNews) / QUIET_TIME_PER_NAP, LONGEST_NAP));
            LockSupport.parkNanos(watches.isEmpty() ? LINGER_NANOS : nap);
        }
    }

    private static boolean tellChanges(List<Watch> watches) {
        VarHandle.acquireFence();
        int before = watches.size();
        for (int i = before - 1; i >= 0; i--) {
            Watch watch = watches.get(i);
            if (watch.cancelled || watch.memory.getLong(watch.index) != watch.seen) {
                watches.set(i, watches.get(watches.size() - 1));
                watches.remove(watches.size() - 1);
                if (!watch.cancelled) {
                    Failures.guarded(watch.changed);
                }
            }
        }
        return watches.size() < before;
    }
}
