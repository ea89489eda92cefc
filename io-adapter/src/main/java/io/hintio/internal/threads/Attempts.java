package io.hintio.internal.threads;

/**
 * Work that may have to be tried again after a pause, such as taking a lock. It leaves the pauses to whoever runs it, so
 * that a reactive caller need not hold a thread for them.
 */
@FunctionalInterface
public interface Attempts {
    long DONE = -1;

    /** Makes one attempt, which may block or throw. Returns {@link #DONE}, or the nanoseconds to pause. */
    long next();

    /** Runs it to its end on this thread. */
    default void finish() {
        for (long pause = next(); pause != DONE; pause = next()) {
            Waiting.pause(pause);
        }
    }
}
