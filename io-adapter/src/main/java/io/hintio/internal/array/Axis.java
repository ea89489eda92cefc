package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.View;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A part's indices in one dimension. */
public sealed interface Axis {
    /** How many indices the part has. */
    long count();

    /** How many places they take in memory. Only a list may have more places than indices. */
    long places();

    /** The index that is held at a place, or -1 if there is none. */
    long globalIndex(long place);

    /** The place of each index, from the lowest index up; null if they are simply 0, 1, 2 and so on. */
    int @Nullable [] order();

    /** The view of all indices, where {@code first} is that of index 0, and each next one is {@code stride} further. */
    View spread(View first, long stride);

    static Axis range(long first, long count) {
        return new Regular(first, count, count, count);
    }

    static Axis block(long extent, int ranks, int place) {
        long least = extent / ranks;
        long larger = extent % ranks;
        return range(place * least + Math.min(place, larger), least + (place < larger ? 1 : 0));
    }

    static Axis cyclic(long extent, long block, int ranks, int place) {
        long wholeBlocks = extent / block;
        long placeOfRest = wholeBlocks % ranks;
        long count = (wholeBlocks / ranks + (place < placeOfRest ? 1 : 0)) * block
                + (place == placeOfRest ? extent % block : 0);
        long first = count == 0 ? 0 : place * block;
        return count <= block ? range(first, count) : new Regular(first, block, block * ranks, count);
    }

    /** {@code count} indices, in blocks that start {@code period} apart. The last block may be short. */
    record Regular(long first, long block, long period, long count) implements Axis {
        @Override
        public long places() {
            return count;
        }

        @Override
        public long globalIndex(long place) {
            return first + place / block * period + place % block;
        }

        @Override
        public int @Nullable [] order() {
            return null;
        }

        @Override
        public View spread(View inner, long stride) {
            return inner.repeated(stride, block)
                    .repeated(period * stride, (count - 1) / block + 1)
                    .slice(0, count * inner.size())
                    .displacedBy(first * stride);
        }
    }

    /** Indices in any order. The dimensions after such an axis are whole, so each index is one range of the file. */
    final class Listed implements Axis {
        final long[] ascending;
        private final long[] given;
        private final int @Nullable [] order;

        public Listed(long extent, long[] indices) {
            given = indices.clone();
            ascending = Arrays.stream(given).filter(index -> index != -1).toArray();
            Arrays.sort(ascending);
            for (int i = 0; i < ascending.length; i++) {
                if (ascending[i] < 0 || ascending[i] >= extent) {
                    throw invalid("the index " + ascending[i] + " does not lie within the " + extent + " elements");
                }
                if (i > 0 && ascending[i] == ascending[i - 1]) {
                    throw invalid("the index " + ascending[i] + " is listed twice; put -1 in place of a copy");
                }
            }
            order = Arrays.equals(ascending, 0, ascending.length, given, 0, ascending.length) ? null : sortedPlaces();
        }

        private int[] sortedPlaces() {
            int[] places = new int[ascending.length];
            IntStream.range(0, given.length)
                    .filter(place -> given[place] >= 0)
                    .forEach(place -> places[Arrays.binarySearch(ascending, given[place])] = place);
            return places;
        }

        @Override
        public long count() {
            return ascending.length;
        }

        @Override
        public long places() {
            return given.length;
        }

        @Override
        public long globalIndex(long place) {
            return given[(int) place];
        }

        @Override
        public int @Nullable [] order() {
            return order;
        }

        @Override
        public View spread(View inner, long stride) {
            return Views.of(ascending.length, i -> ascending[i] * stride, i -> inner.size());
        }
    }
}
