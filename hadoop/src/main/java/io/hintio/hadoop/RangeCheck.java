package io.hintio.hadoop;

import io.hintio.core.Segment;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.fs.ChecksumException;
import org.jspecify.annotations.Nullable;

/** What a batch has to read besides one range, in order to verify it: the rest of its outer chunks, and their sums. */
final class RangeCheck {
    private final SumReader sums;
    private final ByteBuffer range;
    private final long start;
    private final long end;
    private final ByteBuffer before;
    private final ByteBuffer after;
    private final long sumsOffset;
    private final SumReader.@Nullable Window atHand;
    private final ByteBuffer fetchedSums;

    RangeCheck(SumReader sums, int chunkBytes, long offset, ByteBuffer range) {
        this.sums = sums;
        this.range = range;
        this.start = offset - offset % chunkBytes;
        this.end = offset + range.limit();
        this.before = ByteBuffer.allocate((int) (offset - start));
        this.after = ByteBuffer.allocate(Math.floorMod(-end, chunkBytes));
        this.sumsOffset = SumFormat.offsetOf(start / chunkBytes);
        long sumsEnd = SumFormat.offsetOf((end + after.capacity()) / chunkBytes);
        this.atHand = sums.atHand(sumsOffset, sumsEnd);
        this.fetchedSums = ByteBuffer.allocate(atHand != null ? 0 : Math.toIntExact(sumsEnd - sumsOffset));
    }

    void addTo(List<Segment> ofData, List<Segment> ofSums) {
        add(ofData, start, before);
        add(ofData, end, after);
        add(ofSums, sumsOffset, fetchedSums);
    }

    private static void add(List<Segment> batch, long offset, ByteBuffer buffer) {
        if (buffer.hasRemaining()) {
            batch.add(new Segment(offset, buffer));
        }
    }

    /** Call this once the batches have ended, with the range read in full. */
    void verify() throws ChecksumException {
        SumReader.Window window = atHand != null ? atHand : new SumReader.Window(sumsOffset, fetchedSums.flip(), false);
        sums.verify(window, start, false, before.flip(), range.duplicate().flip(), after.flip());
    }
}
