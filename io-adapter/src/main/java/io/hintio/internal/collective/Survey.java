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
record Survey(long start, long end, boolean interleaved, boolean sharedCache, long bytes, long pieces) {
    static final Codec<Survey> CODEC = Codec.of(
            (out, survey) -> out.writeLong(survey.start)
                    .writeLong(survey.end)
                    .writeBoolean(survey.interleaved)
                    .writeBoolean(survey.sharedCache)
                    .writeLong(survey.bytes)
                    .writeLong(survey.pieces),
            in -> new Survey(
                    in.readLong(), in.readLong(), in.readBoolean(), in.readBoolean(), in.readLong(), in.readLong()));

    static Survey of(Layout layout, boolean sharedCache, boolean countPieces) {
        long[] pieces = {0};
        if (countPieces) {
            layout.forEachRun((offset, length, stride, count) -> {
                pieces[0] += count;
                return true;
            });
        }
        return new Survey(layout.start(), layout.end(), false, sharedCache, layout.size(), pieces[0]);
    }

    /** These ranks together with the ones just above them. */
    Survey then(Survey higher) {
        if (bytes == 0 || higher.bytes == 0) {
            return bytes == 0 ? higher : this;
        }
        return new Survey(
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
