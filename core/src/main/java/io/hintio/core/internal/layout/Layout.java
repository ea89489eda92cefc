package io.hintio.core.internal.layout;

import java.nio.LongBuffer;

/**
 * An immutable set of file offsets, held as a small tree: a block or a list of pieces, repeated, cut, moved and joined. Every
 * offset and end fits a {@code long}. The factories throw {@link IllegalArgumentException} for a bad shape and {@link
 * ArithmeticException} for overflow.
 */
public abstract sealed class Layout permits Block, Pieces, Repeat, Part, Joined {
    /**
     * Bounds the recursion. No subarray can reach it, since each dimension that adds a level at least doubles the size,
     * which must fit a long.
     */
    static final int MAX_DEPTH = 128;

    private final long size;
    private final long start;
    private final long end;
    final int depth;

    Layout(long size, long start, long end, int depth) {
        this.size = size;
        this.start = start;
        this.end = end;
        this.depth = depth;
    }

    /** The depth of a layout around one of this depth. A {@link Part} may be one deeper, since a transfer cuts any view. */
    static int around(int depth) {
        require(depth < MAX_DEPTH, "the view is nested more than " + MAX_DEPTH + " deep");
        return depth + 1;
    }

    /** The layout of a view. */
    public static Layout of(LayoutOwner view) {
        return view.layout;
    }

    /** One piece. */
    public static Layout block(long offset, long length) {
        requireNotNegative("displacement", offset);
        requireNotNegative("length", length);
        return new Block(offset, length);
    }

    /** Pieces in ascending order. Empty ones are dropped and those that touch are joined. */
    public static Layout pieces(long[] offsets, long[] lengths) {
        return Pieces.from(offsets, lengths);
    }

    /** A box within a row-major array. */
    public static Layout subarray(long[] sizes, long[] subsizes, long[] starts, long elementBytes) {
        require(
                sizes.length > 0 && subsizes.length == sizes.length && starts.length == sizes.length,
                "sizes, subsizes and starts must have the same number of dimensions, at least one");
        require(elementBytes > 0, "the element size must be positive");
        Layout box = block(0, elementBytes);
        long stride = elementBytes;
        long corner = 0;
        for (int d = sizes.length - 1; d >= 0; d--) {
            if (starts[d] < 0 || subsizes[d] < 0 || sizes[d] < subsizes[d] || starts[d] > sizes[d] - subsizes[d]) {
                throw new IllegalArgumentException("dimension " + d + ": " + subsizes[d] + " elements from index "
                        + starts[d] + " do not lie within its " + sizes[d]);
            }
            box = box.repeat(stride, subsizes[d]);
            corner = Math.addExact(corner, Math.multiplyExact(starts[d], stride));
            stride = Math.multiplyExact(stride, sizes[d]);
        }
        return box.shift(corner);
    }

    /**
     * Reads what {@link #encode} wrote, with the checks of the factories.
     *
     * @throws java.nio.BufferUnderflowException if words are missing
     */
    public static Layout decode(LongBuffer words) {
        return decode(words, MAX_DEPTH + 1);
    }

    private static Layout decode(LongBuffer words, int depthLeft) {
        require(depthLeft > 0, "the view is nested too deep");
        long kind = words.get();
        if (kind == Block.KIND) {
            return block(words.get(), words.get());
        }
        if (kind == Pieces.KIND) {
            return Pieces.read(words);
        }
        if (kind == Joined.KIND) {
            return decode(words, depthLeft - 1).followedBy(decode(words, depthLeft - 1));
        }
        require(kind == Repeat.KIND || kind == Part.KIND, "the kind of view is unknown");
        Layout inner = decode(words, depthLeft - 1);
        return kind == Repeat.KIND
                ? inner.repeat(words.get(), words.get())
                : inner.slice(words.get(), words.get()).shift(words.get());
    }

    /** How many words {@link #encode} writes. */
    public abstract long words();

    /** Writes this layout as 64-bit words. */
    public abstract void encode(LongBuffer words);

    /** The number of bytes. */
    public final long size() {
        return size;
    }

    /** The offset of the first byte. */
    public final long start() {
        return start;
    }

    /** The offset just after the last byte. */
    public final long end() {
        return end;
    }

    /** Whether there is no gap between the first byte and the last. */
    public final boolean isContiguous() {
        return size == end - start;
    }

    /** Whether this is a plain list of pieces, of which a message need carry only those that its receiver needs. */
    public abstract boolean isList();

    /** The distance at which its bytes recur from its start to its end, or 0 if none is known. */
    public long period() {
        return 0;
    }

    /** The file offset of byte number {@code index}, which must be below {@link #size}. */
    public abstract long fileOffset(long index);

    /** The number of bytes below a file offset. */
    public final long bytesBefore(long fileOffset) {
        if (fileOffset <= start) {
            return 0;
        }
        return fileOffset >= end ? size : bytesBeforeInner(fileOffset);
    }

    /** The first byte at or after a file offset, or {@link Long#MAX_VALUE} if there is none. */
    public final long nextByte(long fileOffset) {
        long index = bytesBefore(fileOffset);
        return index == size ? Long.MAX_VALUE : fileOffset(index);
    }

    /** How many bytes follow each other in the file from byte number {@code index} on. */
    public final long pieceLength(long index) {
        long[] piece = {fileOffset(index), 0};
        visit(index, size - index, 0, (offset, length, stride, count) -> {
            if (offset != piece[0] + piece[1]) {
                return false;
            }
            piece[1] += length;
            return count == 1;
        });
        return piece[1];
    }

    /** Visits the runs until the visitor declines. */
    public final void forEachRun(RunVisitor visitor) {
        forEachRun(0, size, visitor);
    }

    /** Visits the runs of {@code length} bytes from byte number {@code from}, until the visitor declines. */
    public final void forEachRun(long from, long length, RunVisitor visitor) {
        if (length > 0) {
            visit(from, length, 0, visitor);
        }
    }

    /** The bytes at file offsets from {@code startOffset} up to {@code endOffset}. */
    public final Layout within(long startOffset, long endOffset) {
        long from = bytesBefore(startOffset);
        return slice(from, bytesBefore(endOffset) - from);
    }

    /** The {@code length} bytes from byte number {@code from}. */
    public final Layout slice(long from, long length) {
        if (from < 0 || length < 0 || from > size - length) {
            throw new IllegalArgumentException(
                    length + " bytes at view offset " + from + " do not lie within the view's " + size + " bytes");
        }
        if (length == size) {
            return this;
        }
        return length == 0 ? new Block(from == size ? end : fileOffset(from), 0) : part(from, length, 0);
    }

    /** This layout moved further into the file. */
    public final Layout shift(long bytes) {
        requireNotNegative("displacement", bytes);
        long newEnd = Math.addExact(end, bytes);
        if (bytes == 0) {
            return this;
        }
        return size == 0 ? new Block(newEnd, 0) : part(0, size, bytes);
    }

    /** This layout {@code count} times, each {@code stride} after the one before. */
    public final Layout repeat(long stride, long count) {
        requireNotNegative("stride", stride);
        requireNotNegative("count", count);
        if (count == 0 || size == 0) {
            return new Block(start, 0);
        }
        if (count == 1) {
            return this;
        }
        if (stride < end - start) {
            throw new IllegalArgumentException("pieces overlap: the stride of " + stride + " bytes is less than the "
                    + (end - start) + " repeated");
        }
        return stride == size ? new Block(start, Math.multiplyExact(size, count)) : new Repeat(this, stride, count);
    }

    /** This layout's bytes and then those of one that lies further into the file. */
    public final Layout followedBy(Layout next) {
        if (size == 0 || next.size == 0) {
            return size == 0 ? next : this;
        }
        require(end <= next.start, "pieces overlap or descend");
        return new Joined(this, next);
    }

    /** This layout as many times as fit below the largest file offset. */
    public final Layout repeatWithoutEnd(long stride) {
        return repeat(stride, size == 0 || stride <= 0 ? 2 : (Long.MAX_VALUE - end) / stride + 1);
    }

    /** {@link #bytesBefore} for an offset strictly between {@link #start} and {@link #end}. */
    abstract long bytesBeforeInner(long fileOffset);

    /** Visits a stretch that is not empty, adding {@code shift} to each offset; false if the visitor declined. */
    abstract boolean visit(long from, long length, long shift, RunVisitor visitor);

    /** A stretch that is not empty, moved by {@code shift}. */
    Layout part(long from, long length, long shift) {
        Part part = new Part(this, from, length, shift);
        return part.isContiguous() ? new Block(part.start(), length) : part;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    static void requireNotNegative(String name, long value) {
        if (value < 0) {
            throw new IllegalArgumentException("the " + name + " is negative: " + value);
        }
    }
}
