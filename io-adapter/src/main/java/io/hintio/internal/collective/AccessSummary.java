package io.hintio.internal.collective;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;

/**
 * Sums up which bytes a run of consecutive ranks will transfer. The ranks combine their summaries to decide whether to
 * use two-phase I/O. A summary has a fixed size, however many ranks it covers.
 *
 * @param interleaved whether some rank's bytes start before the bytes of a lower rank end
 * @param sharedCache whether all of them prefer to read for themselves, from a page cache that they share
 * @param pieces how many contiguous pieces they transfer; counted only if a hint needs the number
 */
record AccessSummary(long start, long end, boolean interleaved, boolean sharedCache, long bytes, long pieces) {
    static final Codec<AccessSummary> CODEC = Codec.of(
            (out, summary) -> out.writeLong(summary.start)
                    .writeLong(summary.end)
                    .writeBoolean(summary.interleaved)
                    .writeBoolean(summary.sharedCache)
                    .writeLong(summary.bytes)
                    .writeLong(summary.pieces),
            in -> new AccessSummary(
                    in.readLong(), in.readLong(), in.readBoolean(), in.readBoolean(), in.readLong(), in.readLong()));

    static AccessSummary of(Layout layout, boolean sharedCache, boolean countPieces) {
        long[] pieces = {0};
        if (countPieces) {
            layout.forEachRun((offset, length, stride, count) -> {
                pieces[0] += count;
                return true;
            });
        }
        return new AccessSummary(layout.start(), layout.end(), false, sharedCache, layout.size(), pieces[0]);
    }

    /** Combines this summary with that of the next higher ranks. */
    AccessSummary then(AccessSummary higher) {
        if (bytes == 0 || higher.bytes == 0) {
            return bytes == 0 ? higher : this;
        }
        return new AccessSummary(
                Math.min(start, higher.start),
                Math.max(end, higher.end),
                interleaved || higher.interleaved || higher.start < end,
                sharedCache && higher.sharedCache,
                bytes + higher.bytes,
                pieces + higher.pieces);
    }

    Range span() {
        return new Range(start, end - start);
    }
}
