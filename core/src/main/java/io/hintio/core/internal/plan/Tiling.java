package io.hintio.core.internal.plan;

import io.hintio.core.internal.layout.RunVisitor;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Shows by arithmetic that shares fill a window with neither hole nor overlap. It needs no memory, and one step for each
 * run, however many pieces that has.
 *
 * <p>Write a piece from a to b as the polynomial z^a - z^b. The pieces tile the window exactly if their sum is the
 * window's polynomial. Multiplying both sides by 1 - z^stride keeps that true or false, and shrinks each run of that
 * stride to four terms. The terms are compared through the sum of their exponents' hashes, which have 64 bits and a random
 * seed. A chance agreement is far less likely than a fault in the memory that holds the window.
 */
public final class Tiling implements RunVisitor {
    /** A regular share may begin with this many single pieces, since a window cuts it anywhere. */
    private static final int LEADING_SINGLES = 3;

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long commonStride;
    private long sum;
    private boolean otherStride;

    private Tiling(long commonStride) {
        this.commonStride = commonStride;
    }

    /** False also if runs of several strides make it hard to tell. */
    public static boolean isExact(Round round) {
        long bytes = 0;
        for (Share share : round.shares()) {
            bytes += share.layout().size();
        }
        if (bytes != round.window().length()) {
            return false;
        }
        Tiling tiling = new Tiling(firstStride(round));
        for (Share share : round.shares()) {
            share.layout().forEachRun(tiling);
        }
        return !tiling.otherStride && tiling.sum == tiling.terms(round.window().offset(), bytes, 1);
    }

    private static long firstStride(Round round) {
        long[] found = {0};
        for (int i = 0; found[0] == 0 && i < round.shares().size(); i++) {
            int[] singles = {0};
            round.shares().get(i).layout().forEachRun((offset, length, stride, count) -> {
                found[0] = count > 1 ? stride : 0;
                return count == 1 && ++singles[0] <= LEADING_SINGLES;
            });
        }
        return Math.max(1, found[0]);
    }

    @Override
    public boolean visit(long offset, long length, long stride, long count) {
        otherStride |= count > 1 && stride != commonStride;
        sum += terms(offset, length, count);
        return !otherStride;
    }

    private long terms(long offset, long length, long count) {
        long beyond = offset + count * commonStride;
        return hash(offset) - hash(offset + length) - hash(beyond) + hash(beyond + length);
    }

    private long hash(long exponent) {
        long mixed = (exponent ^ seed) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 29)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 32);
    }
}
