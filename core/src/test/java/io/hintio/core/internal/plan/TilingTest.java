package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TilingTest {
    @Test
    void itFindsInterleavedBlocksExactInAnyWindow() {
        List<Share> ranks = IntStream.range(0, 3)
                .mapToObj(rank -> new Share(rank, Layout.block(rank * 72L, 72).repeat(216, 100_000)))
                .toList();
        for (long start = 0; start < 500; start += 7) {
            assertThat(Tiling.isExact(round(ranks, start, start + 1_000_003))).isTrue();
        }
    }

    @Test
    void whatItCallsExactHasNeitherHoleNorOverlap() {
        Random random = new Random(1);
        int exact = 0;
        for (int trial = 0; trial < 50_000; trial++) {
            List<Share> ranks = new ArrayList<>();
            int stride = 2 + random.nextInt(4);
            for (int rank = 0; rank < 2 + random.nextInt(2); rank++) {
                Layout block = Layout.block(random.nextInt(6), 1 + random.nextInt(stride - 1));
                ranks.add(new Share(rank, block.repeat(stride + random.nextInt(8) / 7, 1 + random.nextInt(8))));
            }
            Round round = round(ranks, random.nextInt(6), 6 + random.nextInt(20));
            if (Tiling.isExact(round)) {
                exact++;
                Coverage marked = new Coverage(round);
                assertThat(marked.hasHoles() || marked.hasOverlaps())
                        .as("%s", round)
                        .isFalse();
            }
        }
        assertThat(exact).isGreaterThan(100);
    }

    @Test
    void listsAreExactUntilOnePieceMoves() {
        Random random = new Random(2);
        for (int trial = 0; trial < 200; trial++) {
            long[][] offsets = new long[3][100];
            long[][] lengths = new long[3][100];
            long end = 0;
            for (int piece = 0; piece < 300; piece++) {
                offsets[piece % 3][piece / 3] = end;
                lengths[piece % 3][piece / 3] = 2 + random.nextInt(9);
                end += lengths[piece % 3][piece / 3];
            }
            assertThat(Tiling.isExact(round(lists(offsets, lengths), 0, end))).isTrue();

            offsets[1][random.nextInt(100)] += random.nextBoolean() ? 1 : -1;

            assertThat(Tiling.isExact(round(lists(offsets, lengths), 0, end))).isFalse();
        }
    }

    private static List<Share> lists(long[][] offsets, long[][] lengths) {
        return IntStream.range(0, offsets.length)
                .mapToObj(rank -> new Share(rank, Layout.pieces(offsets[rank], lengths[rank])))
                .toList();
    }

    private static Round round(List<Share> ranks, long start, long end) {
        return new Round(new Range(start, end - start), Rounds.sharesWithin(ranks, start, end));
    }
}
