package io.hintio.core.internal.layout;

import java.nio.LongBuffer;

/** One piece; the only layout that can be empty. */
final class Block extends Layout {
    static final long KIND = 1;

    Block(long offset, long length) {
        super(length, offset, Math.addExact(offset, length), 1);
    }

    @Override
    public boolean isList() {
        return false;
    }

    @Override
    public long fileOffset(long index) {
        return start() + index;
    }

    @Override
    long bytesBeforeInner(long fileOffset) {
        return fileOffset - start();
    }

    @Override
    boolean visit(long from, long length, long shift, RunVisitor visitor) {
        return visitor.visit(start() + from + shift, length, length, 1);
    }

    @Override
    public long words() {
        return 3;
    }

    @Override
    public void encode(LongBuffer words) {
        words.put(KIND).put(start()).put(size());
    }

    @Override
    public String toString() {
        return size() + " bytes at " + start();
    }
}
