package io.hintio.cli.copy;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.LongStream;

/**
 * The granularity of the times that a target keeps. Times are compared only to this precision; otherwise every file on
 * storage that keeps whole seconds would seem changed.
 */
record TimeStep(Duration step) {
    static final TimeStep EXACT = new TimeStep(Duration.ofNanos(1));

    /** An odd second and no zero among the digits, so that any rounding shows. */
    static final Instant PROBE = Instant.ofEpochSecond(1_000_000_001, 123_456_789);

    private static final long SECOND_NANOS = 1_000_000_000;

    /** Gives a directory a time, sees what is kept of it, and puts the old time back. */
    static TimeStep measure(Name directory, FileInfo before) {
        try {
            directory.setTimes(PROBE, before.accessed());
            Instant kept = directory.lstat().modified();
            directory.setTimes(before.modified(), before.accessed());
            return of(kept);
        } catch (HintIOException refused) {
            return EXACT;
        }
    }

    /** The step of storage that has kept this much of {@link #PROBE}. */
    static TimeStep of(Instant kept) {
        long nanos = kept.getEpochSecond() % 2 * SECOND_NANOS + kept.getNano();
        return LongStream.of(2 * SECOND_NANOS, SECOND_NANOS, 10_000_000, 1_000_000, 1_000, 100)
                .filter(step -> nanos % step == 0)
                .mapToObj(step -> new TimeStep(Duration.ofNanos(step)))
                .filter(candidate -> candidate.same(PROBE, kept))
                .findFirst()
                .orElse(EXACT);
    }

    boolean same(Instant one, Instant other) {
        return Duration.between(one, other).abs().compareTo(step) < 0;
    }
}
