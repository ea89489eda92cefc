package io.hintio.internal.threads;

import java.time.Duration;

/** The growing pauses between the attempts at something that another holder has. */
public final class Backoff {
    private final long began = System.nanoTime();
    private final long longestNanos;
    private long pauseNanos;

    public Backoff(long firstNanos, long longestNanos) {
        this.pauseNanos = firstNanos;
        this.longestNanos = longestNanos;
    }

    public boolean hasLasted(Duration timeout) {
        return System.nanoTime() - began > timeout.toNanos();
    }

    public long nextPauseNanos() {
        long pause = pauseNanos;
        pauseNanos = Math.min(2 * pause, longestNanos);
        return pause;
    }
}
