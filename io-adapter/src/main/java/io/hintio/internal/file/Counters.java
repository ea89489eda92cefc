package io.hintio.internal.file;

import io.hintio.core.Stats;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The figures behind {@link Stats}. One thread writes them; others may read slightly old values. */
public final class Counters {
    private static final int SIZE_CLASSES = 32;
    private static final int CALLS_PER_CLOCK = 64;

    /**
     * A shared, empty placeholder for {@code reads} or {@code writes} until there is something to count. It saves an
     * allocation for the many files that are only read or only written.
     */
    private static final Direction UNUSED = new Direction();

    private Direction reads = UNUSED;
    private Direction writes = UNUSED;
    long syncs;
    long locks;

    /** Counts the calls that blocking callers made on their own threads. Written under this instance's lock. */
    private volatile @Nullable Counters ofLoneCalls;

    /** Counts a request that its caller's thread made. From any thread. */
    synchronized void countLoneCall(boolean write, long requested, int calls, long moved, long nanos) {
        Counters lone = Objects.requireNonNullElseGet(ofLoneCalls, Counters::new);
        lone.requested(write, requested);
        Direction direction = lone.own(write);
        direction.calls += calls;
        direction.movedBytes += moved;
        direction.nanos += nanos;
        ofLoneCalls = lone;
    }

    /** Counts what a user asked for. */
    public void requested(boolean write, long bytes) {
        Direction direction = own(write);
        direction.requests++;
        direction.requestedBytes += bytes;
        int sizeClass = bytes <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
        direction.requestSizes[Math.min(sizeClass, SIZE_CLASSES - 1)]++;
    }

    /** Notes the start of a call. It reads the clock only if no other call is in flight, which is rare under load. */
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
        // Also add up the time every few calls, or a file that is never idle would report none.
        if (--direction.inFlight == 0 || direction.calls % CALLS_PER_CLOCK == 0) {
            long now = System.nanoTime();
            direction.nanos += now - direction.busySince;
            direction.busySince = now;
        }
    }

    public long movedBytes(boolean write) {
        Counters lone = ofLoneCalls;
        return (write ? writes : reads).movedBytes + (lone == null ? 0 : lone.movedBytes(write));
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
        Counters lone = other.ofLoneCalls;
        if (lone != null) {
            add(lone);
        }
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
        if (ofLoneCalls != null) {
            Counters total = new Counters();
            total.add(this);
            return total.snapshot(opens, openFiles, pendingOperations, lentBufferBytes, mounts);
        }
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
