package io.hintio.core.internal.layout;

import java.nio.LongBuffer;

/** Two or more copies of a layout, a fixed stride apart. */
final class Repeat extends Layout {
    static final long KIND = 3;

    private final Layout unit;
    private final long stride;
    private final long count;

    Repeat(Layout unit, long stride, long count) {
        super(
                Math.multiplyExact(unit.size(), count),
                unit.start(),
                Math.addExact(unit.end(), Math.multiplyExact(stride, count - 1)),
                around(unit.depth));
        this.unit = unit;
        this.stride = stride;
        this.count = count;
    }

    @Override
    public boolean isList() {
        return false;
    }

    @Override
    public long period() {
        return stride;
    }

    @Override
    public long fileOffset(long index) {
        long copy = index / unit.size();
        return copy * stride + unit.fileOffset(index - copy * unit.size());
    }

    @Override
    long bytesBeforeInner(long fileOffset) {
        long copy = (fileOffset - start()) / stride;
        return copy * unit.size() + unit.bytesBefore(fileOffset - copy * stride);
    }

    @Override
    boolean visit(long from, long length, long shift, RunVisitor visitor) {
        long unitBytes = unit.size();
        long copy = from / unitBytes;
        long skipped = from - copy * unitBytes;
        long left = length;
        if (skipped > 0) {
            long head = Math.min(left, unitBytes - skipped);
            if (!unit.visit(skipped, head, shift + copy * stride, visitor)) {
                return false;
            }
            left -= head;
            copy++;
        }
        long whole = left / unitBytes;
        if (whole > 0 && !visitCopies(whole, shift + copy * stride, visitor)) {
            return false;
        }
        long tail = left - whole * unitBytes;
        return tail == 0 || unit.visit(0, tail, shift + (copy + whole) * stride, visitor);
    }

    private boolean visitCopies(long copies, long shift, RunVisitor visitor) {
        if (unit.isContiguous()) {
            return visitor.visit(unit.start() + shift, unit.size(), stride, copies);
        }
        for (long i = 0; i < copies; i++) {
            if (!unit.visit(0, unit.size(), shift + i * stride, visitor)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long words() {
        return 3 + unit.words();
    }

    @Override
    public void encode(LongBuffer words) {
        unit.encode(words.put(KIND));
        words.put(stride).put(count);
    }

    @Override
    public String toString() {
        return "(" + unit + ") " + count + " times, every " + stride;
    }
}
