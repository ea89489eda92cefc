package io.hintio.testing;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what another thread is about to do. */
public final class Eventually {
    /** Long enough for a loaded machine: whatever takes longer is taken for a hang. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));

    private Eventually() {}

    /** Fails the test unless the condition comes true; {@code what} completes "waited in vain for". */
    public static void until(String what, BooleanSupplier condition) {
        if (!within(PATIENCE, condition)) {
            throw new AssertionError("waited in vain for " + what);
        }
    }

    /** Whether the condition comes true in time. */
    public static boolean within(Duration time, BooleanSupplier condition) {
        long began = System.nanoTime();
        for (long pause = 20_000; !condition.getAsBoolean(); pause = Math.min(2 * pause, 5_000_000)) {
            if (System.nanoTime() - began > time.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(pause);
        }
        return true;
    }
}
