package io.hintio.core.internal.plan;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.layout.RunVisitor;

/** Groups a layout's pieces into windows, each of which is one call to the file system. */
public final class Sieve {
    /** Joins only pieces that touch. */
    public static final Sieve NONE = new Sieve(0, 1, false);

    private final long largestGap;
    private final long largestWindow;
    private final boolean copyingCounts;

    private Sieve(long largestGap, long largestWindow, boolean copyingCounts) {
        if (largestGap < 0 || largestWindow <= 0) {
            throw new IllegalArgumentException("gap " + largestGap + ", window " + largestWindow);
        }
        this.largestGap = largestGap;
        this.largestWindow = largestWindow;
        this.copyingCounts = copyingCounts;
    }

    /** Bridges every gap of up to {@code largestGap} bytes. */
    public static Sieve of(long largestGap, long largestWindow) {
        return new Sieve(largestGap, largestWindow, false);
    }

    /**
     * Bridges a gap where that is cheaper than another call.
     *
     * @param callCostBytes how many bytes the file system moves in the time that one call costs
     */
    public static Sieve automatic(long callCostBytes, long largestWindow) {
        return new Sieve(callCostBytes, largestWindow, true);
    }

    /**
     * One call. It starts and ends on a wanted byte.
     *
     * @param offset the file offset of the first byte
     * @param length the bytes that the call moves, gaps included
     * @param from the index in the layout of the first byte
     * @param wanted the bytes that belong to the layout
     */
    public record Window(long offset, long length, long from, long wanted) {
        /** Whether the call needs a buffer of its own. A window without gaps does not, and may have any length. */
        public boolean hasGaps() {
            return wanted < length;
        }
    }

    /** The window that starts at byte number {@code from} of the layout, which must have such a byte. */
    public Window window(Layout layout, long from) {
        Growth growth = new Growth();
        layout.forEachRun(from, layout.size() - from, growth);
        return new Window(growth.start, growth.end - growth.start, from, growth.wanted);
    }

    /** The most bytes in a window that has gaps. */
    public long largestWindow() {
        return largestWindow;
    }

    /** Whether a piece should join a window across a gap. */
    private boolean bridges(long gap, long pieceLength) {
        // A sieved piece is copied once more. From a warm buffer that costs about half as much as reading it.
        return gap <= largestGap - (copyingCounts ? pieceLength / 2 : 0);
    }

    private final class Growth implements RunVisitor {
        long start;
        long end;
        long wanted;

        @Override
        public boolean visit(long offset, long length, long stride, long count) {
            if (wanted == 0) {
                start = offset;
                end = offset;
            }
            if (offset > end || wanted < end - start) {
                return join(offset, length, stride, count);
            }
            // The first piece is taken whole, however long.
            end += length;
            wanted += length;
            return count == 1 || join(offset + stride, length, stride, count - 1);
        }

        private boolean join(long offset, long length, long stride, long count) {
            long room = largestWindow - (offset - start);
            boolean firstGap = wanted == end - start;
            if (room <= 0 || (offset > end && !bridges(offset - end, length)) || (firstGap && !bridges(0, wanted))) {
                return false;
            }
            long taken = bridges(stride - length, length) ? Math.min(count, (room - 1) / stride + 1) : 1;
            long toLast = (taken - 1) * stride;
            long ofLast = Math.min(length, room - toLast);
            end = offset + toLast + ofLast;
            wanted += (taken - 1) * length + ofLast;
            return taken == count && ofLast == length;
        }
    }
}
