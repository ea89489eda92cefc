package io.hintio.internal.reactive;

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
     * Runs {@code next} in a new slice, after the loop has polled its sockets. It uses a timer without delay, because
     * Netty runs a timer only after its next poll, whereas it runs queued tasks for up to a second before it polls.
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
