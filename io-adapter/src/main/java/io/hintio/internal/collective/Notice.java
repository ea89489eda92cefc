package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.MessageReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A message from an aggregator that tells a rank to send or receive now. The shares of its {@link Request} that lie
 * between two file offsets are packed one after another, and the message is {@code length} of those bytes from
 * {@code from} on. The last notice has a negative {@code tag}, and says that the aggregator has finished.
 *
 * @param end in the last notice, where the aggregator found the file to end
 */
record Notice(long tag, long start, long end, int from, int length) {
    /** The tag of a rank's request to an aggregator. Those of the data are never negative. */
    static final long REQUEST_TAG = -1;

    static final long TAG = -2;

    /** The tag of what a neighbour tells its hub. */
    static final long PIECES_TAG = -3;

    static final Codec<Notice> CODEC = Codec.of(
            (out, notice) -> out.writeLong(notice.tag)
                    .writeLong(notice.start)
                    .writeLong(notice.end)
                    .writeInt(notice.from)
                    .writeInt(notice.length),
            in -> new Notice(in.readLong(), in.readLong(), in.readLong(), in.readInt(), in.readInt()));

    static Notice last(long endOfFile) {
        return new Notice(-1, 0, endOfFile, 0, 0);
    }

    boolean isLast() {
        return tag < 0;
    }

    /** The parts of the shares that make up the message. */
    List<Share> partsOf(List<Share> shares) {
        List<Share> parts = new ArrayList<>();
        long skipped = from;
        long left = length;
        for (int i = 0; i < shares.size() && left > 0; i++) {
            Layout pieces = shares.get(i).layout().within(start, end);
            long taken = Math.min(left, pieces.size() - skipped);
            if (taken > 0) {
                parts.add(new Share(shares.get(i).rank(), pieces.slice(skipped, taken)));
                left -= taken;
            }
            skipped = Math.max(0, skipped - pieces.size());
        }
        if (left > 0) {
            throw MessageReader.malformed("an aggregator asks for bytes that were not offered");
        }
        return parts;
    }
}
