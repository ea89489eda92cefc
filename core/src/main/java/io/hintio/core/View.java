package io.hintio.core;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.layout.LayoutOwner;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Which bytes of a file are visible, in ascending order. A transfer through a view moves consecutive bytes of a buffer
 * to or from the visible bytes; a <em>view offset</em> counts only those.
 *
 * <p>A view is immutable, and equal only to itself. A regular one takes a few words of memory however many pieces it
 * has. Blocks of length zero and empty views are allowed. Pieces that are negative, out of order or overlapping, or that
 * end beyond {@link Long#MAX_VALUE}, are refused with {@link ErrorClass#ARG}.
 */
public final class View extends LayoutOwner {
    private final boolean endless;

    private View(Layout layout, boolean endless) {
        super(layout);
        this.endless = endless && layout.size() > 0;
    }

    /** Every byte from {@code displacement} on. */
    public static View contiguous(long displacement) {
        requireNotNegative("displacement", displacement);
        return new View(Layout.block(displacement, Long.MAX_VALUE - displacement), true);
    }

    /** The {@code lengthBytes} bytes at {@code displacement}. */
    public static View contiguous(long displacement, long lengthBytes) {
        return checked(false, () -> Layout.block(displacement, lengthBytes));
    }

    /** Blocks that start {@code strideBytes} apart, the first at {@code displacement}, without end. */
    public static View strided(long displacement, long blockBytes, long strideBytes) {
        return contiguous(displacement, blockBytes).repeated(strideBytes);
    }

    /** {@code count} blocks that start {@code strideBytes} apart, the first at {@code displacement}. */
    public static View strided(long displacement, long blockBytes, long strideBytes, long count) {
        return contiguous(displacement, blockBytes).repeated(strideBytes, count);
    }

    /** The given ranges, which must ascend and not overlap. Empty ones are ignored wherever they lie. */
    public static View of(List<Range> ranges) {
        long[] offsets = ranges.stream().mapToLong(Range::offset).toArray();
        long[] lengths = ranges.stream().mapToLong(Range::length).toArray();
        return checked(false, () -> Layout.pieces(offsets, lengths));
    }

    /** As {@link #of(List)}. */
    public static View of(Range... ranges) {
        return of(List.of(ranges));
    }

    /**
     * A box within an N-dimensional array that is stored from offset 0 in row-major order: the last index varies
     * fastest, as in C and Java. For a Fortran array, give the dimensions in reverse.
     *
     * @param sizes the elements of the whole array, in each dimension
     * @param subsizes the elements of the box, in each dimension
     * @param starts the index of the box's first element, in each dimension
     * @param elementBytes the size of one element
     */
    public static View subarray(long[] sizes, long[] subsizes, long[] starts, long elementBytes) {
        return checked(false, () -> Layout.subarray(sizes, subsizes, starts, elementBytes));
    }

    /** This view moved {@code bytes} further into the file, for example past a header. */
    public View displacedBy(long bytes) {
        requireNotNegative("displacement", bytes);
        Layout whole = Layout.of(this);
        Layout kept = endless ? whole.slice(0, whole.bytesBefore(Long.MAX_VALUE - bytes)) : whole;
        return checked(endless, () -> kept.shift(bytes));
    }

    /** This view again every {@code strideBytes}, without end, as MPI repeats a file type. */
    public View repeated(long strideBytes) {
        requireBounded();
        return checked(true, () -> Layout.of(this).repeatWithoutEnd(strideBytes));
    }

    /** This view {@code count} times, each {@code strideBytes} after the one before. */
    public View repeated(long strideBytes, long count) {
        requireBounded();
        return checked(false, () -> Layout.of(this).repeat(strideBytes, count));
    }

    /**
     * This view's bytes and then those of {@code next}, which must all lie further into the file. A view may be nested
     * 128 deep, and each call adds a level, so give a long list of pieces to {@link #of(List)}.
     */
    public View followedBy(View next) {
        return checked(next.endless, () -> Layout.of(this).followedBy(Layout.of(next)));
    }

    /** The {@code lengthBytes} visible bytes that follow the first {@code skipBytes}. The view must hold them all. */
    public View slice(long skipBytes, long lengthBytes) {
        return checked(false, () -> Layout.of(this).slice(skipBytes, lengthBytes));
    }

    /** The number of visible bytes, or {@link Long#MAX_VALUE} if the view has no end. */
    public long size() {
        return endless ? Long.MAX_VALUE : Layout.of(this).size();
    }

    /** Where in the file a visible byte lies. For {@code size()} itself, the offset just after the last one. */
    public long fileOffset(long viewOffset) {
        requireNotNegative("view offset", viewOffset);
        Layout layout = Layout.of(this);
        if (viewOffset > layout.size()) {
            throw new HintIOException(
                    ErrorClass.ARG, "view offset " + viewOffset + " is beyond the view's " + layout.size() + " bytes");
        }
        return viewOffset == layout.size() ? layout.end() : layout.fileOffset(viewOffset);
    }

    /** The visible bytes as ranges, computed lazily. Pieces that touch are joined. */
    public Stream<Range> ranges() {
        Layout layout = Layout.of(this);
        return LongStream.iterate(0, at -> at < layout.size(), at -> at + layout.pieceLength(at))
                .mapToObj(at -> new Range(layout.fileOffset(at), layout.pieceLength(at)));
    }

    @Override
    public String toString() {
        return "View[" + Layout.of(this) + "]";
    }

    private void requireBounded() {
        if (endless) {
            throw new HintIOException(ErrorClass.ARG, "a view without end cannot be repeated");
        }
    }

    private static void requireNotNegative(String name, long value) {
        if (value < 0) {
            throw new HintIOException(ErrorClass.ARG, "the " + name + " is negative: " + value);
        }
    }

    private static View checked(boolean endless, Supplier<Layout> layout) {
        try {
            return new View(layout.get(), endless);
        } catch (IllegalArgumentException e) {
            throw new HintIOException(ErrorClass.ARG, String.valueOf(e.getMessage()));
        } catch (ArithmeticException e) {
            throw new HintIOException(ErrorClass.ARG, "the view ends beyond the largest file offset", null, e);
        }
    }
}
