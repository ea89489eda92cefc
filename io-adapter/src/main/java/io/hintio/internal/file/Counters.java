package io.hintio.internal.file;

import io.hintio.core.Stats;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The figures behind {@link Stats}. The file's loop writes them without a lock, so others may read old values. */
public final class Counters {
    /** Stands for the size of the request, for a transfer that no user asked for. */
    static final long UNREQUESTED = -1;

    private static final int SIZE_CLASSES = 32;
    private static final int CALLS_PER_CLOCK = 64;

    /**
     * A shared, empty placeholder for {@code reads} or {@code writes} until there is something to count. It saves an
     * allocation for the many files that are only read or only written.
     */
    private static final Direction UNUSED = new Direction();

    private Direction reads = UNUSED;
    private Direction writes = UNUSED;
    // Written under this instance's lock.
    private long syncs;
    private long locks;

    /** Counts the transfers that were made off the loop. */
    private volatile @Nullable Counters ofPlainCalls;

    synchronized void countSync() {
        syncs++;
    }

    synchronized void countLock() {
        locks++;
    }

    /** Counts a transfer that has ended. From any thread. */
    synchronized void countPlain(boolean write, long requested, Transfer transfer, long nanos) {
        Counters plain = ofPlainCalls != null ? ofPlainCalls : new Counters();
        if (requested != UNREQUESTED) {
            plain.requested(write, requested);
        }
        Direction direction = plain.own(write);
        direction.calls += transfer.calls();
        direction.movedBytes += transfer.done();
        direction.nanos += nanos;
        ofPlainCalls = plain;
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
    public void callBegan(boolean write) {
        Direction direction = own(write);
        if (direction.inFlight++ == 0) {
            direction.busySince = System.nanoTime();
        }
    }

    /** Notes the end of what {@link #callBegan}, which may have taken several calls. */
    public void callsEnded(boolean write, int calls, long bytes) {
        Direction direction = own(write);
        direction.calls += calls;
        direction.movedBytes += bytes;
        // Also add up the time every few calls, or a file that is never idle would report none.
        if (--direction.inFlight == 0 || direction.calls % CALLS_PER_CLOCK < calls) {
            long now = System.nanoTime();
            direction.nanos += now - direction.busySince;
            direction.busySince = now;
        }
    }

    public long movedBytes(boolean write) {
        Counters plain = ofPlainCalls;
        return (write ? writes : reads).movedBytes + (plain == null ? 0 : plain.movedBytes(write));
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
        Counters plain = other.ofPlainCalls;
        if (plain != null) {
            add(plain);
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
        if (ofPlainCalls != null) {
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
