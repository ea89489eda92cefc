package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Which elements of an array a rank holds, and where it keeps them: in a box of its own row-major array. */
public final class Selection {
    /** The longest array that a JVM is sure to allocate. */
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private final long[] shape;

    /** One for each dimension, or else a single list of row-major positions in the whole array. */
    private final List<Axis> axes;

    private final long[] localShape;
    private final long[] localStarts;

    /** Lets the library reach a part's selection without a public method on the part. */
    public abstract static class Owner {
        final Selection selection;

        protected Owner(Selection selection) {
            this.selection = selection;
        }
    }

    public Selection(long[] checkedShape, List<Axis> axes) {
        this(checkedShape, axes, axes.stream().mapToLong(Axis::places).toArray(), new long[axes.size()]);
    }

    private Selection(long[] shape, List<Axis> axes, long[] localShape, long[] localStarts) {
        this.shape = shape;
        this.axes = axes;
        this.localShape = localShape;
        this.localStarts = localStarts;
    }

    public static Selection of(Owner part) {
        return part.selection;
    }

    /** The same elements, kept in another local array. */
    public Selection within(long[] outerShape, long[] starts) {
        if (outerShape.length != axes.size() || starts.length != axes.size()) {
            throw invalid("the part has " + axes.size() + " dimensions, but the local shape " + outerShape.length
                    + " and the starts " + starts.length);
        }
        long[] outer = Shapes.checked(outerShape);
        for (int d = 0; d < outer.length; d++) {
            Shapes.requireWithin(d, starts[d], axes.get(d).places(), outer[d]);
        }
        return new Selection(shape, axes, outer, starts.clone());
    }

    public long[] shape() {
        return shape.clone();
    }

    public long[] localShape() {
        return localShape.clone();
    }

    public List<Axis> axes() {
        return axes;
    }

    /** The elements of the local array. */
    public int length() {
        long elements = Shapes.elements(localShape);
        if (elements > MAX_LENGTH) {
            throw invalid("the part has " + elements + " elements, but a Java array holds at most " + MAX_LENGTH
                    + "; move it as several boxes");
        }
        return (int) elements;
    }

    /** The elements that are moved. */
    public long count() {
        return Shapes.elements(axes.stream().mapToLong(Axis::count).toArray());
    }

    /** The row-major position in the whole array of an element of the local one, or -1 if that is not in the part. */
    public long flatIndex(int element) {
        if (element < 0 || element >= Shapes.elements(localShape)) {
            throw new IndexOutOfBoundsException(element);
        }
        long rest = element;
        long position = 0;
        long stride = 1;
        for (int d = axes.size() - 1; d >= 0; d--) {
            Axis axis = axes.get(d);
            long place = rest % localShape[d] - localStarts[d];
            long index = place < 0 || place >= axis.places() ? -1 : axis.globalIndex(place);
            if (index < 0) {
                return -1;
            }
            position += index * stride;
            rest /= localShape[d];
            stride *= isFlat() ? 1 : shape[d];
        }
        return position;
    }

    /** The part's bytes in a file that holds the whole array from offset 0, in row-major order. */
    public View view(int elementBytes) {
        return view(elementBytes, rowElements() * elementBytes);
    }

    /** The same where the indices of the first dimension lie {@code rowStride} bytes apart. */
    public View view(int elementBytes, long rowStride) {
        if (count() == 0) {
            return Views.EMPTY;
        }
        if (isFlat()) {
            long[] positions = ((Axis.Listed) axes.get(0)).ascending;
            long row = rowElements();
            return Views.of(
                    positions.length,
                    i -> positions[i] / row * rowStride + positions[i] % row * elementBytes,
                    i -> elementBytes);
        }
        View view = View.contiguous(0, elementBytes);
        long stride = elementBytes;
        for (int d = axes.size() - 1; d >= 0; d--) {
            view = axes.get(d).spread(view, d == 0 ? rowStride : stride);
            stride *= shape[d];
        }
        return view;
    }

    /**
     * The bytes that follow each row of which the part has the last element, counted from the first row's end. A row is
     * one index of the first dimension, and rows lie {@code rowStride} bytes apart. The part must not be empty.
     */
    public View afterRows(long bytes, long rowStride) {
        long row = rowElements();
        if (isFlat()) {
            long[] last = LongStream.of(((Axis.Listed) axes.get(0)).ascending)
                    .filter(position -> position % row == row - 1)
                    .toArray();
            return Views.of(last.length, i -> last[i] / row * rowStride, i -> bytes);
        }
        return Layout.of(view(1)).end() % row == 0
                ? axes.get(0).spread(View.contiguous(0, bytes), rowStride)
                : Views.EMPTY;
    }

    /** The order in which a row-major file meets the local array's numbers, of which an element has {@code parts}. */
    Walk walk(int parts) {
        return walk(parts, IntStream.range(0, axes.size()).toArray());
    }

    /** The bytes and the memory of this part of an array that is stored in column-major order. */
    Piece columnMajor(Values values) {
        if (axes.stream().anyMatch(axis -> axis instanceof Axis.Listed)) {
            long[] positions = IntStream.range(0, length())
                    .mapToLong(this::flatIndex)
                    .map(position -> position < 0 ? position : transposed(position))
                    .toArray();
            long elements = Shapes.elements(shape);
            Selection list = new Selection(new long[] {elements}, List.of(new Axis.Listed(elements, positions)));
            return new Piece(list.view(values.elementBytes()), values.memory(list.walk(values.parts())));
        }
        int[] backwards =
                IntStream.range(0, shape.length).map(d -> shape.length - 1 - d).toArray();
        Selection reversed = new Selection(
                Arrays.stream(backwards).mapToLong(d -> shape[d]).toArray(),
                Arrays.stream(backwards).mapToObj(axes::get).toList());
        return new Piece(reversed.view(values.elementBytes()), values.memory(walk(values.parts(), backwards)));
    }

    private Walk walk(int parts, int[] slowestFirst) {
        Walk walk = new Walk(slowestFirst.length + 1);
        for (int d : slowestFirst) {
            long stride = parts * Shapes.elements(Arrays.copyOfRange(localShape, d + 1, localShape.length));
            walk.add(
                    (int) localStarts[d],
                    (int) axes.get(d).count(),
                    (int) stride,
                    axes.get(d).order());
        }
        walk.add(0, parts, 1, null);
        return walk;
    }

    private long transposed(long position) {
        long rest = position;
        long result = 0;
        for (int d = shape.length - 1; d >= 0; d--) {
            result = result * shape[d] + rest % shape[d];
            rest /= shape[d];
        }
        return result;
    }

    private boolean isFlat() {
        return axes.size() != shape.length;
    }

    private long rowElements() {
        return Shapes.elements(LongStream.of(shape).skip(1).toArray());
    }
}
