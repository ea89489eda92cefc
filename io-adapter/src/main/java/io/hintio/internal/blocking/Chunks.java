package io.hintio.internal.blocking;

import io.hintio.core.Range;
import io.hintio.internal.file.OpenFile;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Deals out a source's bytes in ascending chunks, which several threads read at once. */
final class Chunks {
    static final long NONE = -1;

    private final OpenFile in;
    private final long expectedBytes;
    private final boolean gathers;
    private final LongConsumer skipped;

    /** A source may shrink, and some file systems report a size that their files do not have. */
    private final AtomicLong end = new AtomicLong(Long.MAX_VALUE);

    // Guarded by this.
    private final Iterator<Range> ranges;
    private long position;
    private long rangeEnd;

    /**
     * Prepares to read these ranges.
     *
     * @param gathers whether a pipe's bytes may be held back until they fill a chunk
     * @param skipped hears the length of each gap before a range
     */
    Chunks(OpenFile in, Iterator<Range> ranges, boolean gathers, LongConsumer skipped) {
        this.in = in;
        this.ranges = ranges;
        this.expectedBytes = in.knownSize();
        this.gathers = gathers;
        this.skipped = skipped;
    }

    /**
     * Reads the next chunk into the buffer, and gives its offset, or {@link #NONE} if none is left.
     *
     * @param whenMore is run as soon as a further chunk is likely
     */
    long readNext(ByteBuffer buffer, Runnable whenMore) {
        long offset;
        boolean moreKnown = false;
        if (in.isPipe()) {
            offset = readFromPipe(buffer);
        } else {
            offset = claim(buffer);
            if (offset == NONE) {
                return NONE;
            }
            moreKnown = offset + buffer.limit() < expectedBytes;
            if (moreKnown) {
                whenMore.run();
            }
            fill(offset, buffer, true);
        }
        // A pipe or a device has more bytes than its size says. So has a file in /proc, but the kernel makes that anew
        // for each read that is out of order.
        if (!in.isRegular()
                && !moreKnown
                && offset != NONE
                && offset + buffer.limit() > expectedBytes
                && end() == Long.MAX_VALUE) {
            whenMore.run();
        }
        return offset;
    }

    /** The offset at which a read has met the end of the source, or else {@link Long#MAX_VALUE}. */
    long end() {
        return end.get();
    }

    /** The offset up to which chunks have been dealt out. */
    synchronized long position() {
        return position;
    }

    private synchronized long readFromPipe(ByteBuffer buffer) {
        long offset = claim(buffer);
        if (offset != NONE) {
            fill(offset, buffer, gathers);
            position = offset + buffer.limit();
        }
        return offset;
    }

    private synchronized long claim(ByteBuffer buffer) {
        while (position >= rangeEnd && position < end() && ranges.hasNext()) {
            Range range = ranges.next();
            skipped.accept(range.offset() - position);
            position = range.offset();
            rangeEnd = range.end();
        }
        long offset = position;
        if (offset >= Math.min(rangeEnd, end())) {
            return NONE;
        }
        buffer.clear().limit((int) Math.min(buffer.capacity(), rangeEnd - offset));
        position += buffer.limit();
        return offset;
    }

    private void fill(long offset, ByteBuffer buffer, boolean whole) {
        int count;
        do {
            count = in.calls().readSome(offset + buffer.position(), buffer);
        } while (whole && count > 0 && buffer.hasRemaining());
        if (count == 0) {
            end.accumulateAndGet(offset + buffer.position(), Math::min);
        }
        buffer.flip();
    }
}
