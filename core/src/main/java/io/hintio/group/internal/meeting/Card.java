package io.hintio.group.internal.meeting;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Roster;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The line of text that a rank passes to all others when they meet. It holds the rank, the group's size, the rank's
 * address and its random part of the job's secret. The secret is all the cards together, so only ranks that hold
 * exactly the same cards can connect. For that reason no error or log message may show a card's text.
 */
public final class Card {
    /** The most ranks in a group over TCP. */
    public static final int MAX_RANKS = 65_536;

    /** No card's text is longer. */
    static final int MAX_LENGTH = 128;

    private static final String VERSION = "hintio1";
    private static final int RANDOM_BYTES = 16;
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern TEXT =
            Pattern.compile(VERSION + ":(\\d{1,5}):(\\d{1,5}):([0-9a-f]{8}|[0-9a-f]{32}):([0-9a-f]{4}):[0-9a-f]{32}");

    private final int rank;
    private final int size;
    private final InetSocketAddress address;
    private final String text;

    private Card(int rank, int size, InetSocketAddress address, String text) {
        this.rank = rank;
        this.size = size;
        this.address = address;
        this.text = text;
    }

    public static Card create(int rank, int size, InetSocketAddress address) {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        String text = String.join(
                ":",
                VERSION,
                Integer.toString(rank),
                Integer.toString(size),
                HEX.formatHex(address.getAddress().getAddress()),
                HEX.toHexDigits((short) address.getPort()),
                HEX.formatHex(random));
        return new Card(rank, size, address, text);
    }

    public String text() {
        return text;
    }

    /**
     * This rank's roster, from the texts of all cards in any order.
     *
     * @throws HintIOException {@code CONFIGURATION} unless there is exactly one card from each rank
     */
    public Roster roster(@Nullable List<String> texts) {
        if (texts == null) {
            throw refusal("allGather returned null");
        }
        SortedMap<Integer, Card> cards = new TreeMap<>();
        for (String each : texts) {
            Card card = parse(each);
            if (card.size != size) {
                throw refusal("the sizes differ: rank " + rank + " is one of " + size + " ranks, but rank " + card.rank
                        + " is one of " + card.size);
            }
            if (cards.put(card.rank, card) != null) {
                throw refusal("two tasks have rank " + card.rank);
            }
        }
        MissingRanks missing = MissingRanks.of(size, cards.keySet());
        if (!missing.isEmpty()) {
            throw refusal("allGather returned no string from " + missing + " of " + size);
        }
        if (cards.values().stream().noneMatch(card -> card.text.equals(text))) {
            throw refusal("allGather returned another string for rank " + rank + " than it was given");
        }
        String all = cards.values().stream().map(Card::text).collect(Collectors.joining());
        return new Roster(
                rank,
                cards.values().stream().map(card -> card.address).toList(),
                new SecretKeySpec(all.getBytes(US_ASCII), Roster.MAC));
    }

    private static Card parse(@Nullable String text) {
        Matcher fields = TEXT.matcher(text == null ? "" : text.strip());
        if (!fields.matches() || Integer.parseInt(fields.group(1)) >= Integer.parseInt(fields.group(2))) {
            throw refusal("allGather returned a string that no rank of this version of hintio gave it");
        }
        try {
            InetAddress host = InetAddress.getByAddress(HEX.parseHex(fields.group(3)));
            return new Card(
                    Integer.parseInt(fields.group(1)),
                    Integer.parseInt(fields.group(2)),
                    new InetSocketAddress(host, HexFormat.fromHexDigits(fields.group(4))),
                    fields.group());
        } catch (UnknownHostException wrongLength) {
            throw new AssertionError("the pattern admits only 4 or 16 bytes", wrongLength);
        }
    }

    private static HintIOException refusal(String reason) {
        return new HintIOException(ErrorClass.CONFIGURATION, reason);
    }
}
