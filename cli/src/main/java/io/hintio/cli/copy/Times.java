package io.hintio.cli.copy;

import io.hintio.core.FileInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Gives a copy its source's times. */
final class Times {
    // All storage can hold the times between these two. It silently changes others to the nearest that it can hold.
    private static final Instant FIRST_SAFE = Instant.parse("1980-01-02T00:00:00Z");
    private static final Instant LAST_SAFE = Instant.parse("2038-01-01T00:00:00Z");

    private static final TimeStep COARSEST = new TimeStep(Duration.ofSeconds(2));

    private Times() {}

    /** Gives what was lost so far, and with it the time if the storage cannot hold that. */
    static List<String> keep(FileInfo original, Name copy, List<String> lost) {
        Instant time = original.modified();
        copy.setTimes(time, original.accessed());
        boolean kept = (time.isAfter(FIRST_SAFE) && time.isBefore(LAST_SAFE))
                || COARSEST.same(copy.lstat().modified(), time);
        return kept
                ? lost
                : Stream.concat(lost.stream(), Stream.of("its time " + time)).toList();
    }
}
