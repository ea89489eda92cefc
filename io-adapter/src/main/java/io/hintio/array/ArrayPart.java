package io.hintio.array;

import static io.hintio.array.Shapes.invalid;

import io.hintio.core.ErrorClass;
import io.hintio.core.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The elements of an n-dimensional array that one rank holds. The rank keeps them in one flat Java array of {@link
 * #length} elements, in row-major order: the last index varies fastest.
 *
 * <p>A <em>shape</em> is the whole array's number of elements in each dimension, of which there may be 0 to 32. A
 * <em>grid</em> is the number of ranks in each dimension. Ranks are numbered through the grid in row-major order, as in
 * MPI. Sizes need not divide evenly, and a part may be empty.
 *
 * <p>A part is immutable and takes a few words of memory. The factories refuse wrong arguments with {@link
 * ErrorClass#ARG}.
 */
public final class ArrayPart {
    /** The longest array that a JVM is sure to allocate. */
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private final List<Axis> axes;

    /**
     * The part's indices in one dimension, which has {@code extent} in all. There are {@code count} of them, in blocks
     * of {@code block} that start {@code period} apart from {@code first} on. The last block may be short.
     */
    private record Axis(long extent, long first, long block, long period, long count) {
        static Axis range(long extent, long first, long count) {
            return new Axis(extent, first, count, count, count);
        }

        static Axis block(long extent, int ranks, int place) {
            long least = extent / ranks;
            long larger = extent % ranks;
            return range(extent, place * least + Math.min(place, larger), least + (place < larger ? 1 : 0));
        }

        static Axis cyclic(long extent, long block, int ranks, int place) {
            long wholeBlocks = extent / block;
            long placeOfRest = wholeBlocks % ranks;
            long count = (wholeBlocks / ranks + (place < placeOfRest ? 1 : 0)) * block
                    + (place == placeOfRest ? extent % block : 0);
            long first = count == 0 ? 0 : place * block;
            return count <= block ? range(extent, first, count) : new Axis(extent, first, block, block * ranks, count);
        }

        long globalIndex(long localIndex) {
            return first + localIndex / block * period + localIndex % block;
        }
    }

    private ArrayPart(List<Axis> axes) {
        this.axes = axes;
    }

    /** The part that holds every element of an array of this shape. */
    public static ArrayPart whole(long... shape) {
        return box(shape, new long[shape.length], shape);
    }

    /**
     * A rectangular part: in each dimension {@code d}, the {@code counts[d]} elements from the index {@code starts[d]}
     * on. Use it for a split that the other factories cannot express.
     */
    public static ArrayPart box(long[] shape, long[] starts, long[] counts) {
        requireDimensions("starts", starts.length, shape);
        requireDimensions("counts", counts.length, shape);
        return of(shape, d -> {
            if (starts[d] < 0 || counts[d] < 0 || starts[d] > shape[d] - counts[d]) {
                throw invalid("dimension " + d + ": " + counts[d] + " elements from index " + starts[d]
                        + " do not lie within its " + shape[d]);
            }
            return Axis.range(shape[d], starts[d], counts[d]);
        });
    }

    /** A rank's part when only the first dimension is split, as by {@link #block}, so that it holds whole rows. */
    public static ArrayPart rows(long[] shape, int ranks, int rank) {
        if (shape.length == 0) {
            throw invalid("an array without dimensions has no rows");
        }
        int[] grid =
                IntStream.range(0, shape.length).map(d -> d == 0 ? ranks : 1).toArray();
        return block(shape, grid, rank);
    }

    /**
     * A rank's box when each dimension is cut into as many ranges as the grid has ranks there. The ranges differ by at
     * most one element and the larger ones come first, as in {@code numpy.array_split}.
     */
    public static ArrayPart block(long[] shape, int[] grid, int rank) {
        int[] place = place(shape, grid, rank);
        return of(shape, d -> Axis.block(shape[d], grid[d], place[d]));
    }

    /**
     * A rank's elements when each dimension is cut into blocks of {@code blockSizes} elements, which are dealt to the
     * grid's ranks in turn, as in ScaLAPACK. A dimension's last block may be short.
     */
    public static ArrayPart blockCyclic(long[] shape, int[] grid, long[] blockSizes, int rank) {
        int[] place = place(shape, grid, rank);
        requireDimensions("block sizes", blockSizes.length, shape);
        if (Arrays.stream(blockSizes).anyMatch(size -> size < 1)) {
            throw invalid("the block sizes " + Arrays.toString(blockSizes) + " must be positive");
        }
        return of(shape, d -> Axis.cyclic(shape[d], blockSizes[d], grid[d], place[d]));
    }

    /**
     * Arranges this many ranks in a grid for {@link #block} or {@link #blockCyclic}. The sides are of similar length,
     * the longest first, so {@code grid(12, 2)} is {@code [4, 3]}.
     */
    public static int[] grid(int ranks, int dimensions) {
        if (ranks < 1 || dimensions < 1 || dimensions > Shapes.MAX_DIMENSIONS) {
            throw invalid("there is no grid of " + ranks + " ranks in " + dimensions + " dimensions");
        }
        List<Integer> sides = new ArrayList<>(Collections.nCopies(dimensions, 1));
        for (int rest = ranks; rest > 1; ) {
            int factor = largestPrimeFactor(rest);
            rest /= factor;
            sides.set(dimensions - 1, sides.get(dimensions - 1) * factor);
            sides.sort(Comparator.reverseOrder());
        }
        return sides.stream().mapToInt(side -> side).toArray();
    }

    /** The shape of the whole array. */
    public long[] shape() {
        return axes.stream().mapToLong(Axis::extent).toArray();
    }

    /** The part's own number of elements in each dimension. */
    public long[] counts() {
        return axes.stream().mapToLong(Axis::count).toArray();
    }

    /** The length of the Java array that holds the part. It throws {@code ARG} if no Java array can be that long. */
    public int length() {
        long elements = Shapes.elements(counts());
        if (elements > MAX_LENGTH) {
            throw invalid("the part has " + elements + " elements, but a Java array holds at most " + MAX_LENGTH
                    + "; move it as several boxes");
        }
        return (int) elements;
    }

    /**
     * Converts an index in one dimension of this part into the index in the same dimension of the whole array.
     *
     * @throws IndexOutOfBoundsException if the part has no such dimension or index
     */
    public long globalIndex(int dimension, long localIndex) {
        Axis axis = axes.get(dimension);
        return axis.globalIndex(Objects.checkIndex(localIndex, axis.count));
    }

    /**
     * Converts an index into the part's Java array to the element's position in the whole array, in row-major order.
     *
     * @throws IndexOutOfBoundsException unless the index is from 0 to {@code length() - 1}
     */
    public long flatIndex(int element) {
        long rest = element;
        long index = 0;
        long stride = 1;
        for (int d = axes.size() - 1; d >= 0; d--) {
            Axis axis = axes.get(d);
            if (element < 0 || axis.count == 0) {
                throw new IndexOutOfBoundsException(element);
            }
            index += axis.globalIndex(rest % axis.count) * stride;
            rest /= axis.count;
            stride *= axis.extent;
        }
        if (rest != 0) {
            throw new IndexOutOfBoundsException(element);
        }
        return index;
    }

    /**
     * The view of the part's bytes in a file that holds the whole array from offset 0, in row-major order. It is for
     * moving a part through a {@code ByteBuffer}, or one whose elements are of no {@link ElementType}.
     *
     * @param elementBytes the size of one element
     */
    public View view(int elementBytes) {
        if (elementBytes < 1) {
            throw invalid("the element size must be positive");
        }
        Shapes.end(0, shape(), elementBytes);
        if (Shapes.elements(counts()) == 0) {
            return View.contiguous(0, 0);
        }
        View view = View.contiguous(0, elementBytes);
        long stride = elementBytes;
        long corner = 0;
        for (int d = axes.size() - 1; d >= 0; d--) {
            Axis axis = axes.get(d);
            long blocks = (axis.count - 1) / axis.block + 1;
            view = view.repeated(stride, axis.block)
                    .repeated(axis.period * stride, blocks)
                    .slice(0, axis.count * view.size());
            corner += axis.first * stride;
            stride *= axis.extent;
        }
        return view.displacedBy(corner);
    }

    @Override
    public String toString() {
        return Arrays.toString(counts()) + " elements of " + Arrays.toString(shape());
    }

    /** The same elements with the dimensions in reverse. */
    ArrayPart transposed() {
        List<Axis> reversed = new ArrayList<>(axes);
        Collections.reverse(reversed);
        return new ArrayPart(reversed);
    }

    private static ArrayPart of(long[] shape, IntFunction<Axis> axis) {
        return new ArrayPart(
                IntStream.range(0, Shapes.checked(shape).length).mapToObj(axis).toList());
    }

    /** The rank's coordinates in the grid. */
    private static int[] place(long[] shape, int[] grid, int rank) {
        requireDimensions("grid", grid.length, shape);
        int[] place = new int[grid.length];
        int rest = rank;
        for (int d = grid.length - 1; d >= 0; d--) {
            if (grid[d] < 1) {
                throw invalid("the grid " + Arrays.toString(grid) + " needs at least one rank in each dimension");
            }
            place[d] = rest % grid[d];
            rest /= grid[d];
        }
        if (rank < 0 || rest != 0) {
            throw invalid("the grid " + Arrays.toString(grid) + " has no rank " + rank);
        }
        return place;
    }

    private static void requireDimensions(String what, int given, long[] shape) {
        if (given != shape.length) {
            throw invalid("the shape has " + shape.length + " dimensions, but the " + what + " " + given);
        }
    }

    private static int largestPrimeFactor(int number) {
        int rest = number;
        for (int factor = 2; factor <= rest / factor; ) {
            if (rest % factor == 0) {
                rest /= factor;
            } else {
                factor++;
            }
        }
        return rest;
    }
}
