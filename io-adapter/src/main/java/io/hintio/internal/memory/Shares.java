package io.hintio.internal.memory;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Knows which streams the budget is divided among: those that hold memory and are at work. Guarded by the pool's lock.
 *
 * <p>A reactive stream has a timer on its loop, and frees its buffers by itself. A blocking file has no thread while
 * its caller is away, so those who ask the pool for memory look for the idle ones.
 */
final class Shares {
    static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Set<Allowance> watched = new LinkedHashSet<>();
    private int working;

    /** Adds to what the stream holds, or with a negative amount takes from it. */
    void count(Allowance stream, long bytes) {
        long held = stream.heldBytes + bytes;
        stream.heldBytes = held;
        setWorking(stream, held > 0 && (bytes > 0 || stream.working));
        if (stream.idler != null) {
            if (held > 0) {
                watched.add(stream);
            } else {
                watched.remove(stream);
            }
        }
    }

    void setWorking(Allowance stream, boolean isWorking) {
        if (stream.working != isWorking) {
            stream.working = isWorking;
            working += isWorking ? 1 : -1;
        }
    }

    /** How many streams work, if this one does. */
    int workingWith(Allowance stream) {
        return working + (stream.working ? 0 : 1);
    }

    boolean watchesAny() {
        return !watched.isEmpty();
    }

    /** Takes the idle streams' shares away, and returns enough of them to free so many bytes, or else all. */
    List<Allowance.Idler> findIdle(long now, long wantedBytes) {
        List<Allowance> found = new ArrayList<>();
        long missing = wantedBytes;
        for (Allowance stream : watched) {
            Allowance.Idler idler = requireNonNull(stream.idler);
            boolean idle = now - idler.lastUsedAt() > IDLE_NANOS;
            setWorking(stream, !idle);
            if (idle && missing > 0 && idler.canGiveBack()) {
                found.add(stream);
                missing -= stream.heldBytes;
            }
        }
        // They go to the end, so that those that cannot answer, as on a hung mount, do not shield the others.
        found.forEach(watched::remove);
        watched.addAll(found);
        return found.stream().map(stream -> requireNonNull(stream.idler)).toList();
    }
}
