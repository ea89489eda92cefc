package io.hintio.internal.array;

import org.jspecify.annotations.Nullable;

/**
 * Where a local array has the numbers of a part, in the order of the file: nested loops, the slowest first. Loops that
 * together run straight through memory become one, so that rows are as long as they can be. It is not changed once built.
 */
final class Walk {
    private final int[] counts;
    private final int[] strides;
    private final int[] @Nullable [] orders;
    private int last = 0;
    private int corner;

    Walk(int loops) {
        counts = new int[loops + 1];
        strides = new int[loops + 1];
        orders = new int[loops + 1][];
        counts[0] = 1;
        strides[0] = 1;
    }

    /** Adds an inner loop, over {@code count} places from {@code start} on, or over those that {@code order} lists. */
    void add(int start, int count, int stride, int @Nullable [] order) {
        corner += start * stride;
        if (count == 1 && order == null) {
            return;
        }
        boolean continues =
                orders[last] == null && (counts[last] == 1 || (order == null && strides[last] == count * stride));
        if (continues) {
            counts[last] *= count;
        } else {
            counts[++last] = count;
        }
        strides[last] = stride;
        orders[last] = order;
    }

    int count() {
        int product = 1;
        for (int loop = 0; loop <= last; loop++) {
            product *= counts[loop];
        }
        return product;
    }

    /** Whether the numbers follow each other in memory. */
    boolean isStraight() {
        return last == 0 && orders[0] == null && strides[0] == 1;
    }

    int indexOf(int number) {
        int index = corner;
        int rest = number;
        for (int loop = last; loop > 0; loop--) {
            int outer = rest / counts[loop];
            index += offset(loop, rest - outer * counts[loop]);
            rest = outer;
        }
        return index + offset(0, rest);
    }

    /** How many numbers, from this one on, lie {@link #step} apart. */
    int runFrom(int number) {
        return orders[last] == null ? counts[last] - number % counts[last] : 1;
    }

    int step() {
        return strides[last];
    }

    private int offset(int loop, int turn) {
        int[] order = orders[loop];
        return (order == null ? turn : order[turn]) * strides[loop];
    }
}
