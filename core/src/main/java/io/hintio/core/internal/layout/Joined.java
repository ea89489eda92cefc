package io.hintio.core.internal.layout;

import java.nio.LongBuffer;

/** One layout and then another, neither of them empty. */
final class Joined extends Layout {
    static final long KIND = 5;

    private final Layout first;
    private final Layout second;

    Joined(Layout first, Layout second) {
        super(first.size() + second.size(), first.start(), second.end(), around(Math.max(first.depth, second.depth)));
        this.first = first;
        this.second = second;
    }

    @Override
    public boolean isList() {
        return false;
    }

    @Override
    public long fileOffset(long index) {
        return index < first.size() ? first.fileOffset(index) : second.fileOffset(index - first.size());
    }

    @Override
    long bytesBeforeInner(long fileOffset) {
        return first.bytesBefore(fileOffset) + second.bytesBefore(fileOffset);
    }

    @Override
    boolean visit(long from, long length, long shift, RunVisitor visitor) {
        if (from >= first.size()) {
            return second.visit(from - first.size(), length, shift, visitor);
        }
        long head = Math.min(length, first.size() - from);
        return first.visit(from, head, shift, visitor)
                && (head == length || second.visit(0, length - head, shift, visitor));
    }

    @Override
    public long words() {
        return 1 + first.words() + second.words();
    }

    @Override
    public void encode(LongBuffer words) {
        first.encode(words.put(KIND));
        second.encode(words);
    }

    @Override
    public String toString() {
        return "(" + first + ") and then (" + second + ")";
    }
}
