package io.hintio.cli;

import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.util.ArrayList;
import java.util.List;

/**
 * The blocks of the interleaved benchmark that one rank owns, as {@code interleaved.c} deals them.
 *
 * @param view has no more bytes than the rank transfers
 * @param lengths those of a list's blocks in turn, or the one length of regular blocks
 * @param fileBytes the bytes of all ranks together
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record InterleavedBlocks(View view, long[] lengths, long fileBytes) {
    /** Irregular blocks have 8 to 400 bytes, and this many on average. */
    static final int IRREGULAR_MEAN_BYTES = 204;

    private static final long MIXER = 0x9E3779B97F4A7C15L;

    static InterleavedBlocks regular(Group group, long blockBytes, long blocksEach) {
        long stride = group.size() * blockBytes;
        return new InterleavedBlocks(
                View.strided(group.rank() * blockBytes, blockBytes, stride, blocksEach),
                new long[] {blockBytes},
                stride * blocksEach);
    }

    static InterleavedBlocks irregular(Group group, long blocksEach) {
        List<Range> own = new ArrayList<>();
        long offset = 0;
        for (long number = 0; number < blocksEach * group.size(); number++) {
            long mixed = number * MIXER;
            long length = Long.BYTES * (1 + (((mixed ^ (mixed >>> 32)) * MIXER) >>> 33) % 50);
            if (number % group.size() == group.rank()) {
                own.add(new Range(offset, length));
            }
            offset += length;
        }
        return new InterleavedBlocks(
                View.of(own), own.stream().mapToLong(Range::length).toArray(), offset);
    }
}
