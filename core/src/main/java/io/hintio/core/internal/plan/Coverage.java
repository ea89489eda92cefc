package io.hintio.core.internal.plan;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;

/**
 * Which bytes of a round's window some rank wants; the rest are holes. Adding up the shares would not tell, because an
 * overlap can hide a hole. It is a bitmap whose grain is the largest power of two that divides every edge.
 */
public final class Coverage {
    private final Range window;
    private final int grainShift;
    private final BitSet covered;
    private final boolean overlaps;

    /** The coverage of a window shorter than 2 GiB. */
    public Coverage(Round round) {
        window = round.window();
        grainShift = grainShift(round);
        covered = new BitSet(Math.toIntExact(window.length() >> grainShift));
        long bytes = 0;
        for (Share share : round.shares()) {
            bytes += share.layout().size();
            share.layout().forEachRun(this::mark);
        }
        overlaps = bytes > (long) covered.cardinality() << grainShift;
    }

    /** Whether some byte of the window belongs to no share. */
    public boolean hasHoles() {
        return (long) covered.nextClearBit(0) << grainShift < window.length();
    }

    /** Whether some byte belongs to several shares. */
    public boolean hasOverlaps() {
        return overlaps;
    }

    /**
     * The window's length divided by its number of covered stretches. Writing the window whole, instead of stretch by
     * stretch, moves about this many bytes for each call that it saves.
     */
    public long bytesPerExtent() {
        long extents = 0;
        for (int at = covered.nextSetBit(0); at >= 0; at = covered.nextSetBit(covered.nextClearBit(at))) {
            extents++;
        }
        return window.length() / extents;
    }

    /** Where the last covered stretch starts. */
    public long lastExtentOffset() {
        return window.offset() + ((covered.previousClearBit(covered.length() - 1) + 1L) << grainShift);
    }

    /** The covered stretches in ascending order, lazily, joined across holes of up to {@code largestHole} bytes. */
    public Iterator<Range> extents(long largestHole) {
        return new Iterator<>() {
            private int next = covered.nextSetBit(0);

            @Override
            public boolean hasNext() {
                return next >= 0;
            }

            @Override
            public Range next() {
                if (next < 0) {
                    throw new NoSuchElementException();
                }
                int start = next;
                int end;
                do {
                    end = covered.nextClearBit(next);
                    next = covered.nextSetBit(end);
                } while (next >= 0 && (long) (next - end) << grainShift <= largestHole);
                return new Range(window.offset() + ((long) start << grainShift), (long) (end - start) << grainShift);
            }
        };
    }

    private boolean mark(long offset, long length, long stride, long count) {
        int bit = (int) ((offset - window.offset()) >> grainShift);
        int bits = (int) (length >> grainShift);
        int step = (int) (stride >> grainShift);
        if (count >= Long.SIZE && step > bits && Long.SIZE % step == 0 && bit <= count * step) {
            covered.or(repeating(bit, bits, step, bit + ((int) count - 1) * step + bits));
            return true;
        }
        for (int left = (int) count; left > 0; left--, bit += step) {
            if (bits == 1) {
                covered.set(bit);
            } else {
                covered.set(bit, bit + bits);
            }
        }
        return true;
    }

    /** A run whose step divides a word looks the same in every word, so it is marked a word at a time. */
    private static BitSet repeating(int first, int bits, int step, int end) {
        long pattern = 0;
        for (int at = 0; at < Long.SIZE; at += step) {
            pattern |= ((1L << bits) - 1) << at;
        }
        long[] words = new long[(end - 1) / Long.SIZE + 1];
        Arrays.fill(words, first / Long.SIZE, words.length, Long.rotateLeft(pattern, first));
        words[first / Long.SIZE] &= -1L << first;
        words[words.length - 1] &= -1L >>> -end;
        return BitSet.valueOf(words);
    }

    private static int grainShift(Round round) {
        long origin = round.window().offset();
        long[] edges = {round.window().length()};
        for (Share share : round.shares()) {
            Layout layout = share.layout();
            layout.forEachRun((offset, length, stride, count) -> {
                edges[0] |= (offset - origin) | length | stride;
                return (edges[0] & 1) == 0;
            });
        }
        return Long.numberOfTrailingZeros(edges[0]);
    }
}
