package io.hintio.core.internal.plan;

import io.hintio.core.internal.layout.RunVisitor;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import java.util.Arrays;

/**
 * Proves by arithmetic that regular shares fill a window with neither hole nor overlap, however many pieces they have.
 *
 * <p>Write a piece from a to b as the polynomial z^a - z^b. The pieces tile the window exactly if their sum is the
 * window's polynomial. Multiplying both sides by 1 - z^stride keeps that true or false, and shrinks each run of that
 * stride to four terms. What is left is to compare two short lists of exponents.
 */
final class Tiling implements RunVisitor {
    private final long origin;
    private long[] runs = new long[3 * 8];
    private int length;
    private long commonStride;

    /** A run may come with a cut piece at either end. Further single pieces mean a list, which is cheaper to mark. */
    private int singlesLeft;

    private Tiling(Round round) {
        origin = round.window().offset();
        singlesLeft = 2 * round.shares().size();
    }

    /** False also if the shares are too irregular to tell. */
    static boolean isExact(Round round) {
        long bytes = 0;
        for (Share share : round.shares()) {
            bytes += share.layout().size();
        }
        if (bytes != round.window().length()) {
            return false;
        }
        Tiling tiling = new Tiling(round);
        for (Share share : round.shares()) {
            share.layout().forEachRun(tiling);
        }
        return tiling.singlesLeft >= 0 && tiling.sumsTo(round.window().length());
    }

    @Override
    public boolean visit(long offset, long pieceLength, long stride, long count) {
        if (count == 1) {
            singlesLeft--;
        } else if (singlesLeft >= 0 && (commonStride == 0 || commonStride == stride)) {
            commonStride = stride;
            singlesLeft += 2;
        } else {
            singlesLeft = -1;
        }
        if (singlesLeft < 0) {
            return false;
        }
        if (length == runs.length) {
            runs = Arrays.copyOf(runs, 2 * length);
        }
        runs[length++] = offset - origin;
        runs[length++] = pieceLength;
        runs[length++] = count;
        return true;
    }

    private boolean sumsTo(long windowLength) {
        long stride = Math.max(1, commonStride);
        long[] plus = new long[length / 3 * 2 + 2];
        long[] minus = new long[plus.length];
        int terms = 0;
        for (int i = 0; i < length; i += 3) {
            long first = runs[i];
            long beyond = first + runs[i + 2] * stride;
            plus[terms] = first;
            minus[terms++] = first + runs[i + 1];
            plus[terms] = beyond + runs[i + 1];
            minus[terms++] = beyond;
        }
        plus[terms] = windowLength;
        minus[terms++] = 0;
        plus[terms] = stride;
        minus[terms] = windowLength + stride;
        Arrays.sort(plus);
        Arrays.sort(minus);
        return Arrays.equals(plus, minus);
    }
}
