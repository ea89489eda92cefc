package io.hintio.internal.collective;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;

/**
 * Sums up which bytes a run of consecutive ranks will transfer. The ranks combine their summaries to decide whether to
 * use two-phase I/O. A summary has a fixed size, however many ranks it covers.
 *
 * @param interleaved whether some rank's bytes start before the bytes of a lower rank end
 * @param sharedCache whether any of them reads for itself, from a page cache that they share
 * @param pieces how many contiguous pieces they transfer; counted only if a hint needs the number
 * @param windowBytes the longest window that any of them would use
 * @param offer the least {@link Sharing#offer}
 */
record AccessSummary(
        long start,
        long end,
        boolean interleaved,
        boolean sharedCache,
        long bytes,
        long pieces,
        long windowBytes,
        int offer) {
    static final Codec<AccessSummary> CODEC = Codec.of(
            (out, summary) -> out.writeLong(summary.start)
                    .writeLong(summary.end)
                    .writeBoolean(summary.interleaved)
                    .writeBoolean(summary.sharedCache)
                    .writeLong(summary.bytes)
                    .writeLong(summary.pieces)
                    .writeLong(summary.windowBytes)
                    .writeInt(summary.offer),
            in -> new AccessSummary(
                    in.readLong(),
                    in.readLong(),
                    in.readBoolean(),
                    in.readBoolean(),
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    in.readInt()));

    static AccessSummary of(Layout layout, boolean sharedCache, boolean countPieces, long windowBytes, int offer) {
        long[] pieces = {0};
        if (countPieces) {
            layout.forEachRun((offset, length, stride, count) -> {
                pieces[0] += count;
                return true;
            });
        }
        return new AccessSummary(
                layout.start(), layout.end(), false, sharedCache, layout.size(), pieces[0], windowBytes, offer);
    }

    /** Combines this summary with that of the next higher ranks. */
    AccessSummary then(AccessSummary higher) {
        // Ranks without bytes have no place in the file.
        AccessSummary low = bytes == 0 ? higher : this;
        AccessSummary high = higher.bytes == 0 ? this : higher;
        return new AccessSummary(
                Math.min(low.start, high.start),
                Math.max(low.end, high.end),
                interleaved || higher.interleaved || (bytes > 0 && higher.bytes > 0 && higher.start < end),
                sharedCache || higher.sharedCache,
                bytes + higher.bytes,
                pieces + higher.pieces,
                Math.max(windowBytes, higher.windowBytes),
                Math.min(offer, higher.offer));
    }

    Range span() {
        return new Range(start, end - start);
    }
}
