package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.StripeMap.Component;
import io.hintio.core.internal.text.InfoLimits;
import java.nio.LongBuffer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StripeMapTest {
    private static final StripeMap PROGRESSIVE = StripeMap.parse("0:1:100,300:2:200");

    @Test
    void stripesAreCountedFromTheStartOfTheFileAndCutAtAComponentsEdge() {
        assertThat(PROGRESSIVE.stripeAt(299)).isEqualTo(new Range(200, 100));
        assertThat(PROGRESSIVE.stripeAt(300)).isEqualTo(new Range(300, 100));
        assertThat(PROGRESSIVE.stripeAt(450)).isEqualTo(new Range(400, 200));
    }

    @Test
    void evenDomainsEndOnTheStripesOfTheComponentThatTheEdgeLiesIn() {
        FileDomains domains = FileDomains.even(4, 0, PROGRESSIVE);

        assertThat(IntStream.range(0, 4)
                        .mapToLong(i -> domains.domain(i, new Range(0, 920)).end()))
                .containsExactly(200L, 400L, 600L, 920L);
    }

    @Test
    void aDomainOverSeveralComponentsSurvivesEncoding() {
        Layout domain = FileDomains.byComponent(
                        PROGRESSIVE, part -> FileDomains.roundRobin(part.stripes(), part.stripeBytes()))
                .domain(0, new Range(0, 1000));
        LongBuffer words = LongBuffer.allocate((int) domain.words());
        domain.encode(words);

        Layout decoded = Layout.decode(words.flip());

        assertThat(decoded.size()).isEqualTo(700);
        assertThat(LongStream.of(299, 300, 500).map(decoded::fileOffset)).containsExactly(299L, 400L, 800L);
    }

    @Test
    void theLargestMapFitsAHint() {
        StripeMap map = StripeMap.of(IntStream.range(0, 1000)
                .mapToObj(i -> new Component(Long.MAX_VALUE / 2 + i, 2000 - i, 0xFFFF0000L))
                .toList());

        assertThat(map.format().length()).isLessThanOrEqualTo(InfoLimits.MAX_VALUE_LENGTH);
        assertThat(StripeMap.parse(map.format())).isEqualTo(map);
    }
}
