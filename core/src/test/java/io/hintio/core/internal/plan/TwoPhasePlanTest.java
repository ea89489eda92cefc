package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.RandomViews;
import io.hintio.core.RandomViews.Modelled;
import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.wire.LayoutCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TwoPhasePlanTest {
    private static final Range SPAN = new Range(0, 1000);

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void everyWantedByteIsInExactlyOneRoundAndHolesAreKnown(int scale) {
        for (int seed = 0; seed < 250; seed++) {
            Random random = new Random(seed);
            List<Modelled> ranks = Stream.generate(() -> RandomViews.scaled(random, scale))
                    .limit(1 + random.nextInt(5))
                    .toList();
            int[] wanting = new int[300_000];
            ranks.forEach(rank -> LongStream.of(rank.offsets()).forEach(unit -> {
                for (int i = 0; i < scale; i++) {
                    wanting[(int) unit * scale + i]++;
                }
            }));
            checkPlan(random, ranks.stream().map(rank -> Layout.of(rank.view())).toList(), wanting, "seed " + seed);
        }
    }

    private static void checkPlan(Random random, List<Layout> ranks, int[] wanting, String why) {
        long end = ranks.stream().mapToLong(Layout::end).max().orElseThrow();
        long start = ranks.stream().mapToLong(Layout::start).min().orElseThrow();
        int aggregators = 1 + random.nextInt(4);
        StripeMap stripes = StripeMap.of(random.longs(1 + random.nextInt(4), 0, end + 1)
                .sorted()
                .mapToObj(
                        from -> new StripeMap.Component(from, 1 + random.nextInt(aggregators), 1 + random.nextInt(64)))
                .toList());
        int windowBytes = 8 + random.nextInt(300);
        FileDomains domains = random.nextBoolean()
                ? FileDomains.even(aggregators, random.nextInt(200), stripes)
                : FileDomains.byComponent(stripes, part -> FileDomains.roundRobin(part.stripes(), part.stripeBytes()));
        int[] served = new int[wanting.length];
        BitSet inSomeWindow = new BitSet();
        for (int index = 0; index < aggregators; index++) {
            Layout domain = domains.domain(index, new Range(start, end - start));
            List<Share> requests = IntStream.range(0, ranks.size())
                    .mapToObj(rank -> new Share(rank, LayoutCodec.neededIn(domain, ranks.get(rank))))
                    .toList();
            new Rounds(domain, requests, windowBytes, stripes, false).forEachRemaining(round -> {
                int from = (int) round.window().offset();
                int to = (int) round.window().end();
                assertThat(to - from).as(why).isBetween(1, windowBytes);
                assertThat(inSomeWindow.get(from, to).isEmpty()).as(why).isTrue();
                assertThat(round.shares().stream()
                                .mapToLong(share -> share.layout().size())
                                .sum())
                        .as(why)
                        .isLessThanOrEqualTo(windowBytes);
                inSomeWindow.set(from, to);
                for (Share share : round.shares()) {
                    LongStream.range(0, share.layout().size())
                            .forEach(i -> served[(int) share.layout().fileOffset(i)]++);
                }
                checkCoverage(round, Arrays.copyOfRange(wanting, from, to), why);
            });
        }
        assertThat(Arrays.mismatch(served, wanting)).as(why).isEqualTo(-1);
    }

    private static void checkCoverage(Round round, int[] wanting, String why) {
        Coverage coverage = new Coverage(round);
        int[] covered = new int[wanting.length];
        coverage.extents(0).forEachRemaining(extent -> {
            int from = (int) (extent.offset() - round.window().offset());
            Arrays.fill(covered, from, from + (int) extent.length(), 1);
        });

        assertThat(covered)
                .as(why)
                .isEqualTo(IntStream.of(wanting).map(Integer::signum).toArray());
        assertThat(coverage.hasHoles()).as(why).isEqualTo(IntStream.of(wanting).anyMatch(ranks -> ranks == 0));
        assertThat(coverage.hasOverlaps())
                .as(why)
                .isEqualTo(IntStream.of(wanting).anyMatch(ranks -> ranks > 1));
        assertThat(coverage.extents(wanting.length)).toIterable().as(why).containsExactly(round.window());
    }

    @Test
    void innerEdgesMoveToTheNearestStripeWithTiesUpward() {
        assertThat(sizes(FileDomains.even(2, 0, StripeMap.uniform(1, 384)), 2, SPAN))
                .containsExactly(384, 616);
        assertThat(sizes(FileDomains.even(2, 0, StripeMap.uniform(1, 200)), 2, SPAN))
                .containsExactly(600, 400);
        assertThat(sizes(FileDomains.even(4, 0, StripeMap.uniform(1, 4096)), 4, SPAN))
                .containsExactly(0, 0, 0, 1000);
    }

    @Test
    void aSmallestDomainLeavesLaterAggregatorsIdle() {
        assertThat(sizes(FileDomains.even(4, 0, StripeMap.uniform(1, 1)), 4, SPAN))
                .containsExactly(250, 250, 250, 250);
        assertThat(sizes(FileDomains.even(4, 600, StripeMap.uniform(1, 1)), 4, SPAN))
                .containsExactly(600, 400, 0, 0);
    }

    @Test
    void aStripeHasTheSameOwnerWhateverTheSpan() {
        Layout second = FileDomains.roundRobin(3, 100).domain(1, new Range(450, 600));

        assertThat(List.of(second.start(), second.nextByte(500), second.end())).containsExactly(450L, 700L, 1050L);
        assertThat(sizes(FileDomains.roundRobin(3, 100), 4, SPAN)).containsExactly(400, 300, 300, 0);
    }

    @Test
    void domainsReachTheLargestOffset() {
        Range all = new Range(1, Long.MAX_VALUE - 1);

        for (FileDomains domains :
                List.of(FileDomains.even(3, 0, StripeMap.uniform(1, 1 << 20)), FileDomains.roundRobin(3, 1 << 20))) {
            assertThat(LongStream.of(sizes(domains, 3, all)).reduce(0, Math::addExact))
                    .isEqualTo(all.length());
        }
    }

    @ParameterizedTest
    @CsvSource({"8,4,1,4", "8,4,2,8", "11,4,9,8", "5,12,1,4", "3,7,1,1"})
    void lustreUsesAMultipleOrADivisorOfTheStripeCount(int aggregators, int stripes, int ratio, int owners) {
        assertThat(FileDomains.stripeOwners(aggregators, stripes, ratio)).isEqualTo(owners);
    }

    @Test
    void aSparseFileCostsARoundForEachPieceAndNoMore() {
        long stride = (1L << 40) + 1;

        assertThat(windows(1 << 20, 1, false, View.strided(5, 8, stride, 3)))
                .containsExactly(new Range(5, 8), new Range(5 + stride, 8), new Range(5 + 2 * stride, 8));
    }

    @Test
    void windowsEndOnStripes() {
        assertThat(windows(250, 100, false, View.contiguous(30, 500)))
                .containsExactly(new Range(30, 170), new Range(200, 200), new Range(400, 130));
    }

    @Test
    void overlapShrinksAWindowOnlyIfTheSharesNeedMemory() {
        View same = View.contiguous(0, 100);

        assertThat(windows(100, 1, true, same, same)).hasSize(1);
        assertThat(windows(100, 1, false, same, same)).hasSize(2);
    }

    private static List<Range> windows(long windowBytes, long alignment, boolean free, View... views) {
        List<Share> requests = IntStream.range(0, views.length)
                .mapToObj(rank -> new Share(rank, Layout.of(views[rank])))
                .toList();
        List<Range> windows = new ArrayList<>();
        new Rounds(
                        Layout.block(0, requests.get(0).layout().end()),
                        requests,
                        windowBytes,
                        StripeMap.uniform(1, alignment),
                        free)
                .forEachRemaining(round -> windows.add(round.window()));
        return windows;
    }

    private static long[] sizes(FileDomains domains, int aggregators, Range span) {
        return IntStream.range(0, aggregators)
                .mapToLong(index -> domains.domain(index, span).size())
                .toArray();
    }
}
