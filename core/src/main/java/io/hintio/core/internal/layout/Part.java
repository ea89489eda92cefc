package io.hintio.core.internal.layout;

import java.nio.LongBuffer;

/** A stretch of another layout's bytes, moved further into the file. It shares that layout and copies nothing. */
final class Part extends Layout {
    static final long KIND = 4;

    private final Layout whole;
    private final long skipped;
    private final long moved;

    Part(Layout whole, long skipped, long length, long moved) {
        super(
                length,
                whole.fileOffset(skipped) + moved,
                whole.fileOffset(skipped + length - 1) + 1 + moved,
                whole.depth + 1);
        this.whole = whole;
        this.skipped = skipped;
        this.moved = moved;
    }

    @Override
    public boolean isList() {
        return whole.isList();
    }

    @Override
    public long period() {
        return whole.period();
    }

    @Override
    public long fileOffset(long index) {
        return whole.fileOffset(skipped + index) + moved;
    }

    @Override
    long bytesBeforeInner(long fileOffset) {
        return whole.bytesBefore(fileOffset - moved) - skipped;
    }

    @Override
    boolean visit(long from, long length, long shift, RunVisitor visitor) {
        return whole.visit(skipped + from, length, shift + moved, visitor);
    }

    @Override
    Layout part(long from, long length, long shift) {
        return whole.part(skipped + from, length, moved + shift);
    }

    @Override
    public long words() {
        return 4 + (whole instanceof Pieces list ? list.words(skipped, size()) : whole.words());
    }

    @Override
    public void encode(LongBuffer words) {
        words.put(KIND);
        long leftOut = 0;
        if (whole instanceof Pieces list) {
            leftOut = list.encode(skipped, size(), words);
        } else {
            whole.encode(words);
        }
        words.put(skipped - leftOut).put(size()).put(moved);
    }

    @Override
    public String toString() {
        return size() + " bytes after the first " + skipped + " of (" + whole + "), moved by " + moved;
    }
}
