package io.hintio.group;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;

/** How {@link Group#allReduce(long, Reduction)} combines the ranks' numbers. If any of them is NaN, so is the result. */
public enum Reduction {
    /** Their sum. */
    SUM,
    /** The least. */
    MIN,
    /** The greatest. */
    MAX;

    long of(long lower, long upper) {
        try {
            return switch (this) {
                case SUM -> Math.addExact(lower, upper);
                case MIN -> Math.min(lower, upper);
                case MAX -> Math.max(lower, upper);
            };
        } catch (ArithmeticException overflow) {
            throw new HintIOException(ErrorClass.ARG, "the sum of the ranks' numbers overflows a long", null, overflow);
        }
    }

    double of(double lower, double upper) {
        return switch (this) {
            case SUM -> lower + upper;
            case MIN -> Math.min(lower, upper);
            case MAX -> Math.max(lower, upper);
        };
    }
}
