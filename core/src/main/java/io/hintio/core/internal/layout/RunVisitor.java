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
}
