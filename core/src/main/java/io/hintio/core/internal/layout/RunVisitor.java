package io.hintio.core.internal.layout;

/** Receives a layout's pieces in ascending order, many equal ones at a time, so that its loop does no division. */
@FunctionalInterface
public interface RunVisitor {
    /**
     * Takes {@code count} pieces of {@code length} bytes that start {@code stride} apart, the first at {@code offset}.
     * None is empty. A run may begin exactly where the one before ended.
     *
     * @return whether to go on
     */
    boolean visit(long offset, long length, long stride, long count);

    /**
     * Takes the pieces of a list from number {@code from} up to {@code to}. Piece {@code i} starts at {@code offsets[i] +
     * shift}, and its length is {@code before[i + 1] - before[i]}. The arrays must be left as they are.
     */
    default boolean visitList(long[] offsets, long[] before, int from, int to, long shift) {
        for (int i = from; i < to; i++) {
            long length = before[i + 1] - before[i];
            if (!visit(offsets[i] + shift, length, length, 1)) {
                return false;
            }
        }
        return true;
    }
}
