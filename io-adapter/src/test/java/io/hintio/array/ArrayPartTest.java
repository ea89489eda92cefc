package io.hintio.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import io.hintio.internal.array.Shapes;
import io.hintio.testing.Effort;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArrayPartTest {
    @Test
    void blocksDifferByAtMostOneAndTheLargerComeFirst() {
        long[] shape = {10, 2};

        assertThat(IntStream.range(0, 4).mapToObj(rank -> ArrayPart.rows(shape, 4, rank)))
                .map(part -> part.globalIndex(0, 0) + "+" + part.counts()[0])
                .containsExactly("0+3", "3+3", "6+2", "8+2");
        assertThat(ArrayPart.rows(shape, 12, 11).length()).isZero();
    }

    @Test
    void ranksAreNumberedThroughTheGridInRowMajorOrder() {
        assertThat(flatIndices(ArrayPart.block(new long[] {4, 3}, new int[] {2, 3}, 1)))
                .containsExactly(1, 4);
    }

    @Test
    void aBlockCyclicPartHoldsTheElementsThatAreDealtToItsRank() {
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        for (int round = 0; round < 300; round++) {
            int dimensions = random.nextInt(5);
            long[] shape = random.longs(dimensions, 0, 9).toArray();
            int[] grid = random.ints(dimensions, 1, 4).toArray();
            long[] blocks = random.longs(dimensions, 1, 5).toArray();
            int rank = random.nextInt(Arrays.stream(grid).reduce(1, Math::multiplyExact));
            LongPredicate dealtToRank = flat -> ownerOf(flat, shape, grid, blocks) == rank;
            long[] expected = LongStream.range(0, Shapes.elements(shape))
                    .filter(dealtToRank)
                    .toArray();

            ArrayPart part = ArrayPart.blockCyclic(shape, grid, blocks, rank);

            assertThat(flatIndices(part)).as("seed %d: %s", Effort.SEED, part).isEqualTo(expected);
            assertThat(visible(part.view(1)))
                    .as("seed %d: %s", Effort.SEED, part)
                    .isEqualTo(expected);
        }
    }

    @Test
    void theBlocksOfAllRanksCoverTheArrayOnce() {
        long[] shape = {5, 1, 7};
        for (int ranks = 1; ranks <= 40; ranks++) {
            int[] grid = ArrayPart.grid(ranks, shape.length);
            assertThat(IntStream.range(0, ranks)
                            .mapToObj(rank ->
                                    visible(ArrayPart.block(shape, grid, rank).view(1)))
                            .flatMapToLong(Arrays::stream)
                            .sorted()
                            .toArray())
                    .isEqualTo(LongStream.range(0, 35).toArray());
        }
    }

    @Test
    void gridsAreBalanced() {
        assertThat(ArrayPart.grid(12, 2)).containsExactly(4, 3);
        assertThat(ArrayPart.grid(12, 3)).containsExactly(3, 2, 2);
        assertThat(ArrayPart.grid(1024, 2)).containsExactly(32, 32);
        assertThat(ArrayPart.grid(1, 2)).containsExactly(1, 1);
        assertThat(ArrayPart.grid(Integer.MAX_VALUE, 2)).containsExactly(Integer.MAX_VALUE, 1);
    }

    @Test
    void aHugeArrayCostsNothing() {
        long side = 1_000_000_007L;
        ArrayPart part = ArrayPart.blockCyclic(new long[] {side, side}, new int[] {2, 2}, new long[] {3, 1}, 3);

        assertThat(part.counts()).containsExactly(500_000_003L, 500_000_003L);
        assertThat(part.view(8).fileOffset(8)).isEqualTo((3 * side + 3) * 8);
        assertThat(refusal(part::length)).contains("a Java array holds at most");
        assertThat(ArrayPart.blockCyclic(new long[] {5}, new int[] {9}, new long[] {Long.MAX_VALUE}, 0)
                        .length())
                .isEqualTo(5);
    }

    @Test
    void anIndexOutsideThePartIsRefused() {
        ArrayPart part = ArrayPart.rows(new long[] {4, 3}, 2, 0);

        assertThatThrownBy(() -> part.flatIndex(6)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> part.flatIndex(-1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> part.globalIndex(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void wrongArgumentsAreNamed() {
        long[] shape = {4, 6};

        assertThat(refusal(() -> ArrayPart.whole(4, -1))).contains("negative");
        assertThat(refusal(() -> ArrayPart.whole(new long[33]))).contains("at most 32 dimensions");
        assertThat(refusal(() -> ArrayPart.whole(1L << 32, 1L << 32))).contains("largest file offset");
        assertThat(refusal(() -> ArrayPart.whole(1L << 61).view(8))).contains("largest file offset");
        assertThat(refusal(() -> ArrayPart.block(shape, new int[] {2}, 0))).contains("2 dimensions");
        assertThat(refusal(() -> ArrayPart.block(shape, new int[] {2, 0}, 0))).contains("at least one rank");
        assertThat(refusal(() -> ArrayPart.block(shape, new int[] {2, 2}, 4))).contains("no rank 4");
        assertThat(refusal(() -> ArrayPart.rows(shape, 2, -1))).contains("no rank -1");
        assertThat(refusal(() -> ArrayPart.blockCyclic(shape, new int[] {1, 1}, new long[] {1, 0}, 0)))
                .contains("positive");
        assertThat(refusal(() -> ArrayPart.box(shape, new long[] {0, 4}, new long[] {1, 3})))
                .contains("dimension 1");
        assertThat(refusal(() -> ArrayPart.grid(0, 2))).contains("no grid");
    }

    private static int ownerOf(long flat, long[] shape, int[] grid, long[] blocks) {
        int owner = 0;
        int weight = 1;
        long rest = flat;
        for (int d = shape.length - 1; d >= 0; d--) {
            owner += (int) (rest % shape[d] / blocks[d] % grid[d]) * weight;
            weight *= grid[d];
            rest /= shape[d];
        }
        return owner;
    }

    private static long[] flatIndices(ArrayPart part) {
        return IntStream.range(0, part.length()).mapToLong(part::flatIndex).toArray();
    }

    private static long[] visible(View view) {
        return LongStream.range(0, view.size()).map(view::fileOffset).toArray();
    }

    private static String refusal(Executable call) {
        HintIOException refusal = assertThrows(HintIOException.class, call);
        assertThat(refusal.errorClass()).isEqualTo(ErrorClass.ARG);
        return refusal.getMessage();
    }
}
