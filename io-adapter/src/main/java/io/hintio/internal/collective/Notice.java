package io.hintio.internal.collective;

import io.hintio.group.internal.Codec;

/**
 * A message from an aggregator to a rank. It tells the rank to send or receive its bytes between two file offsets now,
 * with {@code start} as the tag. The last notice has a negative {@code start}, and says that the aggregator has
 * finished.
 *
 * @param end in the last notice, where the aggregator found the file to end
 */
record Notice(long start, long end) {
    /** The tag of a rank's request to an aggregator. File offsets, which tag the data, are never negative. */
    static final long REQUEST_TAG = -1;

    static final long TAG = -2;

    static final Codec<Notice> CODEC = Codec.of(
            (out, notice) -> out.writeLong(notice.start).writeLong(notice.end),
            in -> new Notice(in.readLong(), in.readLong()));

    static Notice last(long endOfFile) {
        return new Notice(-1, endOfFile);
    }

    boolean isLast() {
        return start < 0;
    }
}
