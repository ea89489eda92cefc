package io.hintio.internal.memory;

import java.util.concurrent.TimeUnit;

/**
 * A time in which the rest of the program leaves the pool less direct memory than its budget. Guarded by the pool's lock.
 *
 * <p>The pool must not find the end by trying. An allocation that fails collects the whole heap and then sleeps for half
 * a second, perhaps on an event loop. So the shortage ends when the JVM's count shows that others have freed enough.
 * Memory that they have only dropped stays in that count until the next collection, so a thread of its own also makes
 * a trial allocation now and then, for as long as there is work.
 */
final class Shortage {
    static final long FIRST_TRIAL_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(10);

    private final long beganAt;
    private long ceilingBytes = Long.MAX_VALUE;
    private long neededBytes;
    private long othersBytes;
    private long trialAt;

    Shortage(long now) {
        this.beganAt = now;
        this.trialAt = now + FIRST_TRIAL_NANOS;
    }

    /**
     * Notes a failed allocation.
     *
     * @param ceilingBytes what the pool makes do with from now on
     * @param neededBytes how much more must be free before it may grow again
     * @param othersBytes the direct memory that the rest of the program has now
     */
    void deepen(long ceilingBytes, long neededBytes, long othersBytes) {
        this.ceilingBytes = Math.min(this.ceilingBytes, ceilingBytes);
        this.neededBytes = Math.max(this.neededBytes, neededBytes);
        this.othersBytes = othersBytes;
    }

    long ceilingBytes() {
        return ceilingBytes;
    }

    boolean isOver(long othersBytesNow) {
        return othersBytes - othersBytesNow >= neededBytes;
    }

    /** Whether to make a trial now. Each pause is as long as the shortage has lasted. */
    boolean claimTrial(long now) {
        if (now - trialAt < 0) {
            return false;
        }
        trialAt = now + Math.min(now - beganAt, LONGEST_PAUSE_NANOS);
        return true;
    }

    /** The size of an allocation that succeeds only if the pool, which has so much now, could pass its ceiling. */
    int trialBytes(long pooledBytes) {
        return (int) Math.min(BufferPool.LARGEST_BYTES, Math.max(0, ceilingBytes - pooledBytes) + neededBytes);
    }
}
