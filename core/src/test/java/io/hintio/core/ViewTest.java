package io.hintio.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.RandomViews.Modelled;
import io.hintio.core.internal.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewTest {
    private static final long MAX = Long.MAX_VALUE;

    @ParameterizedTest
    @ValueSource(longs = {1, (1L << 31) + 1, (1L << 32) + 7})
    void randomViewsAgreeWithTheirModel(long scale) {
        for (int seed = 0; seed < 400; seed++) {
            Modelled shape = RandomViews.scaled(new Random(seed), scale);
            View view = shape.view();
            long[] offsets = shape.offsets();
            long[] indexes = LongStream.range(0, offsets.length).toArray();
            String why = "seed " + seed + ", " + view;

            assertThat(view.size()).as(why).isEqualTo(offsets.length * scale);
            assertThat(LongStream.of(indexes)
                            .map(i -> view.fileOffset(i * scale) / scale)
                            .toArray())
                    .as(why)
                    .isEqualTo(offsets);
            int before = 0;
            for (long at = 0; before < offsets.length; at++) {
                assertThat(Layout.of(view).bytesBefore(at * scale)).as(why).isEqualTo(before * scale);
                before += offsets[before] == at ? 1 : 0;
            }
            assertThat(view.ranges()).as(why).containsExactlyElementsOf(joined(offsets, scale));
            assertThat(offsetsInRuns(view, scale)).as(why).isEqualTo(offsets);
        }
    }

    @Test
    void aRegularViewOfAnySizeIsOneRun() {
        View view = View.strided(8, 64, 128, 1L << 50);
        List<List<Long>> runs = new ArrayList<>();

        Layout.of(view).forEachRun((offset, length, stride, count) -> runs.add(List.of(offset, length, stride, count)));

        assertThat(runs).containsExactly(List.of(8L, 64L, 128L, 1L << 50));
    }

    @Test
    void viewsWithoutEndReachAsFarAsOffsetsDo() {
        View strided = View.strided(10, 4, 16);

        assertThat(strided.size()).isEqualTo(MAX);
        assertThat(strided.fileOffset(1L << 60)).isEqualTo((1L << 62) + 10);
        assertThat(strided.displacedBy(100).ranges().limit(2)).containsExactly(new Range(110, 4), new Range(126, 4));
        assertThat(View.contiguous(5).displacedBy(5).size()).isEqualTo(MAX);
        assertThat(View.contiguous(5).slice(MAX - 6, 1).ranges()).containsExactly(new Range(MAX - 1, 1));
        assertRefused(() -> strided.slice(1L << 62, 1), "do not lie within");
    }

    @Test
    void emptyBlocksAndViewsAreFine() {
        assertThat(View.of(List.of(new Range(8, 2), new Range(0, 0), new Range(10, 2)))
                        .ranges())
                .containsExactly(new Range(8, 4));
        assertThat(List.of(
                        View.of(List.of()),
                        View.strided(7, 0, 16),
                        View.strided(7, 4, 16, 0),
                        View.subarray(new long[] {4, 4}, new long[] {0, 2}, new long[] {4, 0}, 8)))
                .allSatisfy(view -> {
                    assertThat(view.size()).isZero();
                    assertThat(view.slice(0, 0).ranges()).isEmpty();
                    assertThat(Layout.of(view).bytesBefore(1000)).isZero();
                });
    }

    @Test
    void negativeDecreasingAndOverlappingViewsAreRefused() {
        assertRefused(() -> new Range(-1, 1), "negative");
        assertRefused(() -> View.contiguous(-1), "displacement is negative");
        assertRefused(() -> View.strided(0, -4, 8, 2), "length is negative");
        assertRefused(() -> View.strided(100, 4, -8, 2), "stride is negative");
        assertRefused(() -> View.strided(0, 4, 8, -2), "count is negative");
        assertRefused(() -> View.strided(0, 8, 4, 2), "overlap");
        assertRefused(() -> View.strided(0, 8, 0), "overlap");
        assertRefused(() -> View.of(List.of(new Range(8, 4), new Range(0, 4))), "range 1 starts at 0");
        assertRefused(() -> View.of(List.of(new Range(0, 4), new Range(3, 4))), "not overlap");
        assertRefused(() -> View.subarray(new long[] {4}, new long[] {3}, new long[] {2}, 1), "dimension 0");
        assertRefused(() -> View.subarray(new long[] {4, 4}, new long[] {3}, new long[] {0}, 1), "same number");
        assertRefused(() -> View.contiguous(0).repeated(8), "without end");
        assertRefused(() -> View.contiguous(0, 8).slice(4, 5), "do not lie within");
        assertRefused(() -> View.contiguous(0, 8).fileOffset(9), "beyond");
    }

    @Test
    void overflowIsRefused() {
        long[] huge = {1L << 32, 1L << 32};
        assertRefused(() -> new Range(MAX, 1), "largest file offset");
        assertRefused(() -> View.contiguous(MAX, 1), "largest file offset");
        assertRefused(() -> View.strided(0, 1, 1L << 32, 1L << 32), "largest file offset");
        assertRefused(() -> View.strided(0, 1, 2, 2).displacedBy(MAX - 2), "largest file offset");
        assertRefused(() -> View.subarray(huge, new long[] {1, 1}, new long[] {0, 0}, 1), "largest file offset");
    }

    @Test
    void slicingOverAndOverAddsNoDepth() {
        View view = View.strided(0, 1, 2, 100_000);
        for (int i = 0; i < 50_000; i++) {
            view = view.slice(1, view.size() - 1).displacedBy(1);
        }
        assertThat(view.fileOffset(0)).isEqualTo(150_000);
    }

    private static long[] offsetsInRuns(View view, long scale) {
        LongStream.Builder offsets = LongStream.builder();
        Layout.of(view).forEachRun((offset, length, stride, count) -> {
            for (long i = 0; i < count; i++) {
                long start = (offset + i * stride) / scale;
                LongStream.range(start, start + length / scale).forEach(offsets);
            }
            return true;
        });
        return offsets.build().toArray();
    }

    private static List<Range> joined(long[] offsets, long scale) {
        List<Range> ranges = new ArrayList<>();
        int first = 0;
        for (int i = 1; i <= offsets.length; i++) {
            if (i == offsets.length || offsets[i] != offsets[i - 1] + 1) {
                ranges.add(new Range(offsets[first] * scale, (i - first) * scale));
                first = i;
            }
        }
        return ranges;
    }

    private static void assertRefused(ThrowingCallable call, String cause) {
        assertThatThrownBy(call)
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        HintIOException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.ARG));
    }
}
