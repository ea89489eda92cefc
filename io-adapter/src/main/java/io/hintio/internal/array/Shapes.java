package io.hintio.internal.array;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.Arrays;

/** The rules for an array's shape: its number of elements in each dimension. */
public final class Shapes {
    /** The most that every version of NumPy opens. */
    public static final int MAX_DIMENSIONS = 32;

    private Shapes() {}

    /** A copy of a valid shape. */
    public static long[] checked(long[] shape) {
        if (shape.length > MAX_DIMENSIONS) {
            throw invalid("an array has at most " + MAX_DIMENSIONS + " dimensions, not " + shape.length);
        }
        long[] copy = shape.clone();
        if (Arrays.stream(copy).anyMatch(extent -> extent < 0)) {
            throw invalid("the shape " + Arrays.toString(copy) + " has a negative size");
        }
        end(0, copy, 1);
        return copy;
    }

    public static long elements(long[] checkedShape) {
        long product = 1;
        for (long extent : checkedShape) {
            product *= extent;
        }
        return product;
    }

    /**
     * The file offset after an array that starts at {@code offset}. It throws {@code ARG} on overflow, even for an
     * empty array whose other dimensions alone would overflow.
     */
    public static long end(long offset, long[] shape, int elementBytes) {
        try {
            long bytes = Arrays.stream(shape).filter(extent -> extent > 0).reduce(elementBytes, Math::multiplyExact);
            return elements(shape) == 0 ? offset : Math.addExact(offset, bytes);
        } catch (ArithmeticException overflow) {
            throw invalid("an array of shape " + Arrays.toString(shape) + " ends beyond the largest file offset");
        }
    }

    /** Refuses a range of indices that leaves its dimension. */
    public static void requireWithin(int dimension, long start, long count, long extent) {
        if (start < 0 || count < 0 || start > extent - count) {
            throw invalid("dimension " + dimension + ": " + count + " elements from index " + start
                    + " do not lie within its " + extent);
        }
    }

    public static HintIOException invalid(String reason) {
        return new HintIOException(ErrorClass.ARG, reason);
    }
}
