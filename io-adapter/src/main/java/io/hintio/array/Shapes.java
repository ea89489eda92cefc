package io.hintio.array;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.Arrays;

/** The rules for an array's shape: its number of elements in each dimension. */
final class Shapes {
    /** The most that every version of NumPy opens. */
    static final int MAX_DIMENSIONS = 32;

    private Shapes() {}

    /** A copy of a valid shape. */
    static long[] checked(long[] shape) {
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

    static long elements(long[] checkedShape) {
        return Arrays.stream(checkedShape).reduce(1, (product, extent) -> product * extent);
    }

    /**
     * The file offset after an array that starts at {@code offset}. It throws {@code ARG} on overflow, even for an
     * empty array whose other dimensions alone would overflow.
     */
    static long end(long offset, long[] shape, int elementBytes) {
        try {
            long bytes = Arrays.stream(shape).filter(extent -> extent > 0).reduce(elementBytes, Math::multiplyExact);
            return elements(shape) == 0 ? offset : Math.addExact(offset, bytes);
        } catch (ArithmeticException overflow) {
            throw invalid("an array of shape " + Arrays.toString(shape) + " ends beyond the largest file offset");
        }
    }

    static HintIOException invalid(String reason) {
        return new HintIOException(ErrorClass.ARG, reason);
    }
}
