package io.hintio.group.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Breaks the group when a rank that this one waits for makes no progress. A silent rank is sent a probe. If it answers
 * that it is inside a call on the same channel, that counts as progress: it is either doing I/O, or waiting for a third
 * rank that it watches in turn. So the error names the rank that is really at fault. Silence is counted in ticks of a
 * timer and not by the clock, so that a pause of this JVM is not blamed on the others.
 */
final class Watchdog {
    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);

    /** It spells out its methods, as {@code PointToPoint.Address} does. */
    private record Peer(long channel, int rank) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Peer peer && channel == peer.channel && rank == peer.rank;
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(channel) + rank;
        }
    }

    private static final class Silence {
        long ticks;
        boolean answersIdle;
    }

    private final Member member;
    private final Duration timeout;
    private final Duration tick;
    private final Map<Peer, Silence> silences = new HashMap<>();
    private final Set<Integer> departed = new HashSet<>();
    private boolean scheduled;

    Watchdog(Member member, Duration timeout) {
        this.member = member;
        this.timeout = timeout;
        Duration eighth = timeout.dividedBy(8);
        this.tick = eighth.compareTo(LONGEST_TICK) < 0 ? eighth : LONGEST_TICK;
    }

    void start() {
        if (!scheduled) {
            scheduled = true;
            member.schedule(tick, this::check);
        }
    }

    void progressed(long channel, int rank) {
        if (!silences.isEmpty()) {
            silences.remove(new Peer(channel, rank));
        }
    }

    /**
     * Notes that data is moving to or from the rank. That counts as progress, except on a channel where the rank has
     * said that it is in no call.
     */
    void alive(int rank) {
        silences.entrySet().removeIf(entry -> entry.getKey().rank == rank && !entry.getValue().answersIdle);
    }

    /** The rank has closed the group and answers no more probes. */
    void left(int rank) {
        departed.add(rank);
    }

    /** A probed rank is alive but in no call on the channel. */
    void absent(ChannelState channel, int rank, boolean closed) {
        Silence silence = silences.get(new Peer(channel.id(), rank));
        if (silence == null) {
            return;
        }
        // Ranks may finish hours apart, so the close of the group waits for any rank that is alive.
        if (channel.id() == Member.CLOSING_CHANNEL || !channel.awaitedByCall().contains(rank)) {
            progressed(channel.id(), rank);
        } else if (closed) {
            closedWithoutJoining(channel, rank);
        } else {
            silence.answersIdle = true;
        }
    }

    private void check() {
        scheduled = false;
        Set<Peer> awaited = new HashSet<>();
        for (ChannelState channel : member.channels()) {
            Set<Integer> ranks = channel.awaitedByCall();
            ranks.addAll(channel.requests().awaited());
            for (int rank : ranks) {
                Peer peer = new Peer(channel.id(), rank);
                awaited.add(peer);
                count(channel, peer);
            }
        }
        silences.keySet().retainAll(awaited);
        if (member.isWorking() && member.brokenBy() == null) {
            start();
        }
    }

    private void count(ChannelState channel, Peer peer) {
        Silence silence = silences.computeIfAbsent(peer, key -> new Silence());
        if (departed.contains(peer.rank)) {
            closedWithoutJoining(channel, peer.rank);
        } else if (tick.multipliedBy(silence.ticks).compareTo(timeout) >= 0) {
            String seconds = BigDecimal.valueOf(timeout.toMillis(), 3)
                    .stripTrailingZeros()
                    .toPlainString();
            member.breakGroup(member.describe(peer.rank)
                    + (silence.answersIdle ? " has not joined " : " has stopped answering during ")
                    + activity(channel) + " for " + seconds + " s (HINTIO_GROUP_TIMEOUT)");
        } else if (silence.ticks++ > 0) {
            member.send(peer.rank, new Message(Message.Type.PROBE, peer.channel, 0, 0, Message.EMPTY));
        }
    }

    private void closedWithoutJoining(ChannelState channel, int rank) {
        member.breakGroup(member.describe(rank) + " closed the group without joining " + activity(channel));
    }

    private static String activity(ChannelState channel) {
        return Objects.requireNonNullElse(channel.activity(), "a request");
    }
}
