package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoverageTest {
    /** Long runs whose stride divides 64 are marked a word at a time. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 16, 64})
    void aLongRunCoversExactlyItsBlocksFromEveryStart(int stride) {
        for (int block : new int[] {1, stride - 1}) {
            for (int start = 0; start < 130; start++) {
                View view = View.strided(start, block, stride, 100 + start);
                Round round = new Round(new Range(0, 20_001), List.of(new Share(0, Layout.of(view))));

                assertThat(new Coverage(round).extents(0))
                        .toIterable()
                        .as("blocks of %d from %d", block, start)
                        .containsExactlyElementsOf(view.ranges().toList());
            }
        }
    }
}
