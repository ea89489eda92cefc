package io.hintio.internal.file;

import io.hintio.core.Stats;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The figures behind {@link Stats}. One thread writes them; others may read slightly old values. */
public final class Counters {
    private static final int SIZE_CLASSES = 32;
    private static final int CALLS_PER_CLOCK = 64;

    /** Stands for a direction until there is something to count, since many files are only read, or only written. */
    private static final Direction UNUSED = new Direction();

    private Direction reads = UNUSED;
    private Direction writes = UNUSED;
    long syncs;
    long locks;

    /** Counts what a user asked for. */
    public void requested(boolean write, long bytes) {
        Direction direction = own(write);
        direction.requests++;
        direction.requestedBytes += bytes;
        int sizeClass = bytes <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
        direction.requestSizes[Math.min(sizeClass, SIZE_CLASSES - 1)]++;
    }

    /** The clock is read only when the file turns busy or idle, so a deep queue hardly reads it. */
    void callBegan(boolean write) {
        Direction direction = own(write);
        if (direction.inFlight++ == 0) {
            direction.busySince = System.nanoTime();
        }
    }

    void callEnded(boolean write, long bytes) {
        Direction direction = own(write);
        direction.calls++;
        direction.movedBytes += bytes;
        // A file that is never idle still shows its time, a little late.
        if (--direction.inFlight == 0 || direction.calls % CALLS_PER_CLOCK == 0) {
            long now = System.nanoTime();
            direction.nanos += now - direction.busySince;
            direction.busySince = now;
        }
    }

    public long movedBytes(boolean write) {
        return (write ? writes : reads).movedBytes;
    }

    public void add(Counters other) {
        if (other.reads != UNUSED) {
            own(false).add(other.reads);
        }
        if (other.writes != UNUSED) {
            own(true).add(other.writes);
        }
        syncs += other.syncs;
        locks += other.locks;
    }

    private Direction own(boolean write) {
        if (write) {
            writes = writes == UNUSED ? new Direction() : writes;
            return writes;
        }
        reads = reads == UNUSED ? new Direction() : reads;
        return reads;
    }

    public Stats snapshot(
            long opens, long openFiles, long pendingOperations, long lentBufferBytes, List<Stats.Mount> mounts) {
        return new Stats(
                reads.snapshot(),
                writes.snapshot(),
                syncs,
                locks,
                opens,
                openFiles,
                pendingOperations,
                lentBufferBytes,
                mounts);
    }

    private static final class Direction {
        final long[] requestSizes = new long[SIZE_CLASSES];
        long requests;
        long requestedBytes;
        long calls;
        long movedBytes;
        long nanos;
        int inFlight;
        long busySince;

        void add(Direction other) {
            for (int i = 0; i < SIZE_CLASSES; i++) {
                requestSizes[i] += other.requestSizes[i];
            }
            requests += other.requests;
            requestedBytes += other.requestedBytes;
            calls += other.calls;
            movedBytes += other.movedBytes;
            nanos += other.nanos;
        }

        Stats.Transfers snapshot() {
            List<Long> sizes = Arrays.stream(requestSizes).boxed().toList();
            return new Stats.Transfers(requests, requestedBytes, sizes, calls, movedBytes, Duration.ofNanos(nanos));
        }
    }
}
