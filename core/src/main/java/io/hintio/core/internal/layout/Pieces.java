package io.hintio.core.internal.layout;

import java.nio.LongBuffer;
import java.util.Arrays;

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

    static Layout read(LongBuffer words) {
        long count = words.get();
        require(count >= 2 && count <= words.remaining() / 2, "a list has the wrong number of pieces");
        long[] offsets = new long[(int) count];
        long[] before = new long[offsets.length + 1];
        words.get(offsets).get(before);
        long base = before[0];
        before[0] = 0;
        long end = -1;
        for (int i = 0; i < offsets.length; i++) {
            before[i + 1] -= base;
            require(offsets[i] > end && before[i + 1] > before[i], "a list has pieces that are empty or not apart");
            end = Math.addExact(offsets[i], before[i + 1] - before[i]);
        }
        return new Pieces(offsets, before, end);
    }

    long words(long from, long length) {
        return 5 + 2L * (floor(before, from + length - 1) - floor(before, from));
    }

    /** Writes the pieces that a stretch of bytes lies in, and gives the bytes of those before them. */
    long encode(long from, long length, LongBuffer words) {
        int first = floor(before, from);
        int count = floor(before, from + length - 1) - first + 1;
        words.put(KIND).put(count).put(offsets, first, count).put(before, first, count + 1);
        return before[first];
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
        int first = floor(before, from);
        int last = floor(before, to - 1);
        long head = Math.min(before[first + 1], to) - from;
        long tail = to - before[last];
        return visitor.visit(offsets[first] + (from - before[first]) + shift, head, head, 1)
                && (first == last
                        || (visitor.visitList(offsets, before, first + 1, last, shift)
                                && visitor.visit(offsets[last] + shift, tail, tail, 1)));
    }

    @Override
    public long words() {
        return words(0, size());
    }

    @Override
    public void encode(LongBuffer words) {
        encode(0, size(), words);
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
