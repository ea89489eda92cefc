package io.hintio.core.internal.layout;

import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Two or more pieces with a gap between each and the next. */
final class Pieces extends Layout {
    static final long KIND = 2;

    private final long[] offsets;
    /** The bytes in all earlier pieces; one entry longer than {@link #offsets}. */
    private final long[] before;

    private Pieces(long[] offsets, long[] before, long end) {
        super(before[offsets.length], offsets[0], end, 1);
        this.offsets = offsets;
        this.before = before;
    }

    static Layout from(long[] offsets, long[] lengths) {
        long[] kept = new long[offsets.length];
        long[] before = new long[offsets.length + 1];
        int count = 0;
        long end = 0;
        for (int i = 0; i < offsets.length; i++) {
            requireNotNegative("offset", offsets[i]);
            requireNotNegative("length", lengths[i]);
            if (lengths[i] == 0) {
                continue;
            }
            if (offsets[i] < end) {
                throw new IllegalArgumentException("ranges must ascend and not overlap: range " + i + " starts at "
                        + offsets[i] + ", but an earlier one ends at " + end);
            }
            if (count == 0 || offsets[i] > end) {
                kept[count++] = offsets[i];
                before[count] = before[count - 1];
            }
            before[count] += lengths[i];
            end = Math.addExact(offsets[i], lengths[i]);
        }
        return count <= 1
                ? new Block(end - before[count], before[count])
                : new Pieces(Arrays.copyOf(kept, count), Arrays.copyOf(before, count + 1), end);
    }

    /** Memory grows only as words arrive, so a false count cannot exhaust it. */
    static Layout read(LongSupplier words) {
        long count = words.getAsLong();
        long[] offsets = {};
        long[] lengths = {};
        for (int i = 0; i < count; i++) {
            if (i == offsets.length) {
                offsets = Arrays.copyOf(offsets, (int) Math.min(count, 4L * i + 1024));
                lengths = Arrays.copyOf(lengths, offsets.length);
            }
            offsets[i] = words.getAsLong();
            lengths[i] = words.getAsLong();
        }
        return from(offsets, lengths);
    }

    /** Writes a stretch of a list as a list of its own, without the pieces that lie outside it. */
    static void encode(Layout stretch, LongConsumer words) {
        long[] pieces = {0};
        stretch.forEachRun((offset, length, stride, count) -> ++pieces[0] > 0);
        words.accept(KIND);
        words.accept(pieces[0]);
        stretch.forEachRun((offset, length, stride, count) -> {
            words.accept(offset);
            words.accept(length);
            return true;
        });
    }

    @Override
    public boolean isList() {
        return true;
    }

    @Override
    public long fileOffset(long index) {
        int piece = floor(before, index);
        return offsets[piece] + (index - before[piece]);
    }

    @Override
    long bytesBeforeInner(long fileOffset) {
        int piece = floor(offsets, fileOffset);
        return Math.min(before[piece] + (fileOffset - offsets[piece]), before[piece + 1]);
    }

    @Override
    boolean visit(long from, long length, long shift, RunVisitor visitor) {
        long to = from + length;
        long at = from;
        for (int piece = floor(before, from); at < to; piece++) {
            long bytes = Math.min(before[piece + 1], to) - at;
            if (!visitor.visit(offsets[piece] + (at - before[piece]) + shift, bytes, bytes, 1)) {
                return false;
            }
            at += bytes;
        }
        return true;
    }

    @Override
    public void encode(LongConsumer words) {
        words.accept(KIND);
        words.accept(offsets.length);
        for (int i = 0; i < offsets.length; i++) {
            words.accept(offsets[i]);
            words.accept(before[i + 1] - before[i]);
        }
    }

    @Override
    public String toString() {
        return offsets.length + " ranges between " + start() + " and " + end();
    }

    private static int floor(long[] ascending, long value) {
        int found = Arrays.binarySearch(ascending, value);
        return found >= 0 ? found : -found - 2;
    }
}
