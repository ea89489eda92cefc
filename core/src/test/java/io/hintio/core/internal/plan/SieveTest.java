package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.RandomViews;
import io.hintio.core.RandomViews.Modelled;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Sieve.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SieveTest {
    @ParameterizedTest
    @ValueSource(longs = {1, (1L << 32) + 7})
    void windowsAreThoseOfAWalkByteByByte(long scale) {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            Modelled shape = RandomViews.scaled(random, scale);
            long gap = random.nextInt(30);
            long window = 1 + random.nextInt(150);

            assertThat(windows(Sieve.of(gap * scale, window * scale), shape.view()))
                    .as("seed %d", seed)
                    .isEqualTo(walk(shape.offsets(), gap, window, scale));
        }
    }

    @Test
    void withoutSievingEachPieceIsACall() {
        assertThat(windows(Sieve.NONE, View.strided(1, 4, 5, 2)))
                .containsExactly(new Window(1, 4, 0, 4), new Window(6, 4, 4, 4));
    }

    @Test
    void automaticSievesDensePiecesAndLeavesSparseOrLargeOnesAlone() {
        Sieve local = Sieve.automatic(8192, 1 << 20);

        assertThat(windows(local, View.strided(0, 64, 128, 16384))).hasSize(2);
        assertThat(windows(local, View.strided(0, 64, 65536, 100))).hasSize(100).noneMatch(Window::hasGaps);
        assertThat(windows(local, View.strided(0, 65536, 65544, 100))).hasSize(100);
        assertThat(windows(Sieve.automatic(1 << 20, 1 << 20), View.strided(0, 64, 65536, 32)))
                .hasSize(2);
    }

    @Test
    void aWindowIsPlannedWithoutLookingAtTheRestOfTheView() {
        Layout endless = Layout.of(View.strided(0, 1, 2, 2).repeated(8));

        assertThat(Sieve.of(8, 16).window(endless, 1L << 60)).isEqualTo(new Window(1L << 62, 11, 1L << 60, 4));
    }

    private static List<Window> windows(Sieve sieve, View view) {
        List<Window> windows = new ArrayList<>();
        for (long from = 0;
                from < view.size();
                from += windows.get(windows.size() - 1).wanted()) {
            windows.add(sieve.window(Layout.of(view), from));
        }
        return windows;
    }

    private static List<Window> walk(long[] offsets, long gap, long window, long scale) {
        List<Window> windows = new ArrayList<>();
        int first = 0;
        for (int i = 1; i <= offsets.length; i++) {
            if (i < offsets.length) {
                long length = offsets[i] + 1 - offsets[first];
                boolean onePiece = length == i + 1 - first;
                if (onePiece || (offsets[i] - offsets[i - 1] - 1 <= gap && length <= window)) {
                    continue;
                }
            }
            long length = offsets[i - 1] + 1 - offsets[first];
            windows.add(new Window(offsets[first] * scale, length * scale, first * scale, (i - first) * scale));
            first = i;
        }
        return windows;
    }
}
