package io.hintio.internal.runtime;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Decides when work on an event loop yields. After a millisecond of it, the loop's sockets and timers get their turn.
 * Only the loop's thread may use it.
 */
public final class TimeSlice {
    public static final long NANOS = 1_000_000;

    private final ScheduledExecutorService loop;
    private long spentNanos;

    public TimeSlice(ScheduledExecutorService loop) {
        this.loop = loop;
    }

    /** Counts work. Where the clock costs as much as the work, the time may be an estimate. */
    public void spend(long nanos) {
        spentNanos += nanos;
    }

    public boolean isOver() {
        return spentNanos >= NANOS;
    }

    /**
     * Goes on in a new slice. This takes a timer, because Netty runs queued tasks for up to a second before it polls,
     * while a timer waits for the next poll.
     */
    public void yieldThen(Runnable next) {
        loop.schedule(
                () -> {
                    spentNanos = 0;
                    next.run();
                },
                0,
                TimeUnit.NANOSECONDS);
    }
}
