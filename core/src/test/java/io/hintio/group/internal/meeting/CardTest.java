package io.hintio.group.internal.meeting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.group.internal.transport.Roster;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CardTest {
    private static final InetSocketAddress V4 = new InetSocketAddress("127.0.0.1", 65_535);
    private static final InetSocketAddress V6 = new InetSocketAddress("::1", 80);

    private final Card zero = Card.create(0, 2, V4);
    private final Card one = Card.create(1, 2, V6);

    @Test
    void ranksGetOneRosterWhateverTheOrderAndTheLineEnds() {
        Roster first = zero.roster(List.of(zero.text(), one.text()));
        Roster second = one.roster(List.of(one.text() + "\r\n", " " + zero.text()));

        assertThat(first.addresses()).containsExactly(V4, V6).isEqualTo(second.addresses());
        assertThat(first.secret()).isEqualTo(second.secret());
        assertThat(second.rank()).isOne();
    }

    @Test
    void anotherJobAtTheSameAddressesHasAnotherSecret() {
        Card again = Card.create(1, 2, V6);

        assertThat(zero.roster(List.of(zero.text(), again.text())).secret())
                .isNotEqualTo(zero.roster(List.of(zero.text(), one.text())).secret());
    }

    @Test
    void theLongestCardFitsItsLimit() {
        assertThat(Card.create(Card.MAX_RANKS - 1, Card.MAX_RANKS, V6).text()).hasSizeLessThan(Card.MAX_LENGTH);
    }

    @Test
    void anythingButOneCardFromEachRankIsRefusedWithoutShowingACard() {
        assertRefused("no string from rank 1 of 2", zero.text());
        assertRefused(
                "two tasks have rank 0", zero.text(), Card.create(0, 2, V4).text());
        assertRefused(
                "rank 0 is one of 2 ranks, but rank 1 is one of 3",
                zero.text(),
                Card.create(1, 3, V4).text());
        assertRefused("another string for rank 0", Card.create(0, 2, V4).text(), one.text());
        assertRefused("no rank of this version", zero.text(), one.text().substring(1));
        assertRefused(
                "no rank of this version", zero.text(), Card.create(2, 2, V4).text());
        assertRefused("no rank of this version", zero.text(), null);
        assertThatThrownBy(() -> zero.roster(null)).hasMessage("allGather returned null");
    }

    @Test
    void aLongListOfMissingRanksIsCutShort() {
        Card alone = Card.create(0, 1000, V4);

        assertThatThrownBy(() -> alone.roster(List.of(alone.text())))
                .hasMessageEndingWith("ranks 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 989 more of 1000");
    }

    private void assertRefused(String message, String... texts) {
        assertThatThrownBy(() -> zero.roster(Arrays.asList(texts)))
                .hasMessageContaining(message)
                .message()
                .doesNotContainPattern("[0-9a-f]{32}");
    }
}
