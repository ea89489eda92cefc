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
        long offset = layout.fileOffset(from);
        long piece = layout.pieceLength(from);
        if (piece >= largestWindow || !bridges(0, piece)) {
            return new Window(offset, piece, from, piece);
        }
        long limit = offset + Math.min(largestWindow, Long.MAX_VALUE - offset);
        Growth growth = new Growth(offset + piece, piece);
        layout.forEachRun(from + piece, layout.bytesBefore(limit) - from - piece, growth);
        return new Window(offset, growth.end - offset, from, growth.wanted);
    }

    /** Whether a piece should join a window across a gap. */
    public boolean bridges(long gap, long pieceLength) {
        // A sieved piece is copied once more. From a warm buffer that costs about half as much as reading it.
        return gap <= largestGap - (copyingCounts ? pieceLength / 2 : 0);
    }

    /** The most bytes in a window that has gaps. */
    public long largestWindow() {
        return largestWindow;
    }

    private final class Growth implements RunVisitor {
        long end;
        long wanted;

        Growth(long end, long wanted) {
            this.end = end;
            this.wanted = wanted;
        }

        @Override
        public boolean visit(long offset, long length, long stride, long count) {
            if (offset > end && !bridges(offset - end, length)) {
                return false;
            }
            long taken = bridges(stride - length, length) ? count : 1;
            end = offset + (taken - 1) * stride + length;
            wanted += taken * length;
            return taken == count;
        }
    }
}
