package io.hintio.internal.collective;

import io.hintio.group.internal.Codec;

/**
 * What an aggregator tells a rank: to move its bytes between two file offsets now, under the tag {@code start}, or
 * that no more will be asked for.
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
