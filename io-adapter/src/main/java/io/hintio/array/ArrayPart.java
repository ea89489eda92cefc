package io.hintio.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.ErrorClass;
import io.hintio.core.View;
import io.hintio.internal.array.Axis;
import io.hintio.internal.array.Selection;
import io.hintio.internal.array.Shapes;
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
 * #length} elements, in row-major order: the last index varies fastest. That array may have more than the part's own
 * elements; see {@link #withGhosts} and {@link #within}.
 *
 * <p>A <em>shape</em> is the whole array's number of elements in each dimension, of which there may be 0 to 32. A
 * <em>grid</em> is the number of ranks in each dimension. Ranks are numbered through the grid in row-major order, as in
 * MPI. Sizes need not divide evenly, and a part may be empty.
 *
 * <p>A part is immutable, and takes a few words of memory unless it is a list. The factories refuse wrong arguments with {@link
 * ErrorClass#ARG}.
 */
public final class ArrayPart extends Selection.Owner {
    private ArrayPart(Selection selection) {
        super(selection);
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
            Shapes.requireWithin(d, starts[d], counts[d], shape[d]);
            return Axis.range(starts[d], counts[d]);
        });
    }

    /** The {@code count} elements from {@code first} on, of a one-dimensional array that has {@code total}. */
    public static ArrayPart range(long total, long first, long count) {
        return box(new long[] {total}, new long[] {first}, new long[] {count});
    }

    /**
     * Single elements, in any order. Element {@code i} of the Java array is the one at the row-major position {@code
     * positions[i]} of the whole array. A position of -1 marks an element that is not moved, such as a copy of another
     * rank's. No other position may come twice. The part itself has one dimension, whatever the shape.
     */
    public static ArrayPart indices(long[] shape, long[] positions) {
        long[] checked = Shapes.checked(shape);
        return new ArrayPart(new Selection(checked, List.of(new Axis.Listed(Shapes.elements(checked), positions))));
    }

    /**
     * The listed indices of one dimension, and all of every other: for example, all levels of some cells of a mesh. The
     * Java array has them in the list's order. The list follows the rules of {@link #indices(long[], long[])}.
     */
    public static ArrayPart indices(long[] shape, int dimension, long[] indices) {
        if (dimension < 0 || dimension >= shape.length) {
            throw invalid("the shape " + Arrays.toString(shape) + " has no dimension " + dimension);
        }
        return of(shape, d -> d == dimension ? new Axis.Listed(shape[d], indices) : Axis.range(0, shape[d]));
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

    /**
     * The same elements, in a Java array that has so many layers of ghost cells on both sides of them. Ghost cells are
     * neither written nor changed by a read. It replaces any earlier choice of a local array.
     *
     * @param layers one number for all dimensions, or one for each
     */
    public ArrayPart withGhosts(int... layers) {
        long[] outer = counts();
        if ((layers.length != 1 && layers.length != outer.length)
                || Arrays.stream(layers).anyMatch(layer -> layer < 0)) {
            throw invalid("the layers of ghost cells " + Arrays.toString(layers) + " must be 1 or " + outer.length
                    + " numbers that are not negative");
        }
        long[] starts = new long[outer.length];
        for (int d = 0; d < outer.length; d++) {
            starts[d] = layers[layers.length == 1 ? 0 : d];
            outer[d] += 2 * starts[d];
        }
        return within(outer, starts);
    }

    /**
     * The same elements, as a box within a larger Java array. The rest of that array is neither written nor changed by a
     * read. It replaces any earlier choice of a local array.
     *
     * @param localShape the Java array's number of elements in each dimension
     * @param starts the index in the Java array of the part's first element, in each dimension
     */
    public ArrayPart within(long[] localShape, long[] starts) {
        return new ArrayPart(Selection.of(this).within(localShape, starts));
    }

    /** The shape of the whole array. */
    public long[] shape() {
        return Selection.of(this).shape();
    }

    /** The part's own number of elements in each dimension, without ghost cells. */
    public long[] counts() {
        return Selection.of(this).axes().stream().mapToLong(Axis::places).toArray();
    }

    /** The Java array's number of elements in each dimension, with ghost cells. */
    public long[] localShape() {
        return Selection.of(this).localShape();
    }

    /**
     * The number of elements in the Java array that holds the part, with ghost cells. It throws {@code ARG} if no Java
     * array can be that long.
     */
    public int length() {
        return Selection.of(this).length();
    }

    /**
     * Converts an index in one dimension of this part, from 0 at its first own element, into the index in the same
     * dimension of the whole array.
     *
     * @throws IndexOutOfBoundsException if the part has no such dimension or index
     */
    public long globalIndex(int dimension, long localIndex) {
        Axis axis = Selection.of(this).axes().get(dimension);
        return axis.globalIndex(Objects.checkIndex(localIndex, axis.places()));
    }

    /**
     * Converts an index into the part's Java array to the element's position in the whole array, in row-major order. It
     * gives -1 for an element that is not moved, such as a ghost cell.
     *
     * @throws IndexOutOfBoundsException unless the index is from 0 to {@code length() - 1}
     */
    public long flatIndex(int element) {
        return Selection.of(this).flatIndex(element);
    }

    /**
     * The view of the part's bytes in a file that holds the whole array from offset 0, in row-major order. It is for
     * elements that are of no {@link ElementType}. A view knows only the file: it has no ghost cells, and its bytes
     * ascend whatever the order of a list.
     *
     * @param elementBytes the size of one element
     */
    public View view(int elementBytes) {
        if (elementBytes < 1) {
            throw invalid("the element size must be positive");
        }
        Shapes.end(0, shape(), elementBytes);
        return Selection.of(this).view(elementBytes);
    }

    @Override
    public String toString() {
        return Arrays.toString(counts()) + " elements of " + Arrays.toString(shape());
    }

    private static ArrayPart of(long[] shape, IntFunction<Axis> axis) {
        long[] checked = Shapes.checked(shape);
        return new ArrayPart(new Selection(
                checked, IntStream.range(0, checked.length).mapToObj(axis).toList()));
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
