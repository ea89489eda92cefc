package io.hintio.internal.file;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.layout.RunVisitor;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies pieces between packed memory, where they follow each other, and a window that mirrors part of the file. */
public final class PieceCopier implements RunVisitor {
    private final ByteBuffer packed;
    private final ByteBuffer window;
    private final long windowOffset;
    private final boolean toWindow;
    private int packedIndex;

    private PieceCopier(ByteBuffer packed, ByteBuffer window, long windowOffset, boolean toWindow) {
        this.packed = packed.duplicate().order(ByteOrder.nativeOrder());
        this.window = window.duplicate().order(ByteOrder.nativeOrder());
        this.windowOffset = windowOffset;
        this.toWindow = toWindow;
    }

    /** Spreads the memory from {@code at} over the pieces, in a window that starts at file offset {@code windowOffset}. */
    public static void scatter(Memory memory, long at, Layout pieces, ByteBuffer window, long windowOffset) {
        copy(memory, at, pieces, window, windowOffset, true);
    }

    /** The reverse of {@link #scatter}. */
    public static void gather(Memory memory, long at, Layout pieces, ByteBuffer window, long windowOffset) {
        copy(memory, at, pieces, window, windowOffset, false);
    }

    private static void copy(
            Memory memory, long at, Layout pieces, ByteBuffer window, long windowOffset, boolean toWindow) {
        if (pieces.size() == 0) {
            return;
        }
        ByteBuffer packed = memory.window(at, (int) pieces.size());
        if (packed != null && packed.capacity() == pieces.size()) {
            pieces.forEachRun(new PieceCopier(packed, window, windowOffset, toWindow));
            return;
        }
        long[] next = {at};
        pieces.forEachRun((offset, length, stride, count) -> {
            for (long i = 0; i < count; i++, next[0] += length) {
                int index = (int) (offset + i * stride - windowOffset);
                if (toWindow) {
                    memory.copyTo(next[0], window, index, (int) length);
                } else {
                    memory.copyFrom(next[0], window, index, (int) length);
                }
            }
            return true;
        });
    }

    @Override
    public boolean visit(long offset, long length, long stride, long count) {
        int index = (int) (offset - windowOffset);
        int bytes = (int) length;
        if (toWindow) {
            copyRun(packed, packedIndex, bytes, window, index, (int) stride, bytes, (int) count);
        } else {
            copyRun(window, index, (int) stride, packed, packedIndex, bytes, bytes, (int) count);
        }
        packedIndex += bytes * (int) count;
        return true;
    }

    @Override
    public boolean visitList(long[] offsets, long[] before, int from, int to, long shift) {
        long origin = windowOffset - shift;
        int at = packedIndex;
        for (int i = from; i < to; i++) {
            int index = (int) (offsets[i] - origin);
            int length = (int) (before[i + 1] - before[i]);
            if (toWindow) {
                window.put(index, packed, at, length);
            } else {
                packed.put(at, window, index, length);
            }
            at += length;
        }
        packedIndex = at;
        return true;
    }

    /**
     * Copies equally spaced pieces. A piece is often one int or long of an array, and those sizes have loops of their
     * own, because a bulk copy costs several times as much as a load and a store.
     */
    private static void copyRun(
            ByteBuffer source, int from, int fromStep, ByteBuffer target, int to, int toStep, int length, int count) {
        switch (length) {
            case Long.BYTES -> {
                for (int i = 0; i < count; i++) {
                    target.putLong(to + i * toStep, source.getLong(from + i * fromStep));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    target.putInt(to + i * toStep, source.getInt(from + i * fromStep));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    target.put(to + i * toStep, source, from + i * fromStep, length);
                }
            }
        }
    }
}
