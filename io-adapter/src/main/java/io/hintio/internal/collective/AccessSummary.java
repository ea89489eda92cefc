package io.hintio.internal.collective;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;

/**
 * What some neighbouring ranks want, in a size that does not grow with their number.
 *
 * @param interleaved whether one of them starts before the end of a lower one
 * @param sharedCache whether each would rather read for itself
 * @param pieces how many pieces they have, if a hint needs that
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

    /** These ranks together with the ones just above them. */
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
