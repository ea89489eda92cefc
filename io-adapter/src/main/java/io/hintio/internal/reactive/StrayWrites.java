package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the ranges that other ranks write for this rank in collective calls. If the group breaks, those ranks may go
 * on writing for a while. This rank then refuses its own writes to such a range, because they could be overwritten. Any
 * thread may use this class.
 */
public final class StrayWrites {
    private record Entrusted(long start, long end, BooleanSupplier outOfReach) {}

    private final List<Entrusted> entrusted = new CopyOnWriteArrayList<>();

    public static StrayWrites of(LoopFile file) {
        return file.schedule.strayWrites();
    }

    /**
     * Records a range that other ranks will write. {@code outOfReach} tells whether the call has broken off. Run the
     * returned task to remove the record, once all ranks are known to have finished.
     */
    public Runnable add(long start, long end, BooleanSupplier outOfReach) {
        Entrusted range = new Entrusted(start, end, outOfReach);
        entrusted.add(range);
        return () -> entrusted.remove(range);
    }

    /** Whether a call has broken off while another rank had bytes to write for this one. */
    public boolean exist() {
        return entrusted.stream().anyMatch(range -> range.outOfReach.getAsBoolean());
    }

    @Nullable
    HintIOException refusal(Operation write) {
        for (Entrusted range : entrusted) {
            if (write.start < range.end && range.start < write.end && range.outOfReach.getAsBoolean()) {
                return new HintIOException(
                        ErrorClass.GROUP_BROKEN,
                        "a collective call on these bytes broke off, and another rank may still be carrying it out");
            }
        }
        return null;
    }
}
