package io.hintio.internal.reactive;

import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a task on the loop once a stream has been idle for a while. For any thread, and cheap to restart. */
public final class IdleTimer {
    private final Loop loop;
    private final long periodNanos;
    private final Runnable task;

    // Guarded by this.
    private @Nullable Future<?> scheduled;
    private boolean restarted;
    private boolean stopped;

    /** The task runs between one and two periods after the last {@link #restart}. */
    public IdleTimer(Loop loop, long periodNanos, Runnable task) {
        this.loop = loop;
        this.periodNanos = periodNanos;
        this.task = task;
    }

    public synchronized void restart() {
        restarted = scheduled != null;
        if (scheduled == null && !stopped) {
            try {
                scheduled = loop.eventLoop().schedule(this::expire, periodNanos, TimeUnit.NANOSECONDS);
            } catch (RejectedExecutionException loopEnded) {
                stopped = true;
            }
        }
    }

    /** Ends it for good, so that the loop does not keep the stream reachable. */
    public synchronized void stop() {
        stopped = true;
        if (scheduled != null) {
            scheduled.cancel(false);
        }
    }

    private void expire() {
        synchronized (this) {
            scheduled = null;
            if (restarted || stopped) {
                restart();
                return;
            }
        }
        loop.run(task);
    }
}
