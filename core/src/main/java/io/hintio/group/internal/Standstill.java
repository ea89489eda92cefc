package io.hintio.group.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Waits, in a broken group, until other ranks have ended their part of the interrupted call. Until then they may still
 * write the bytes that this rank sent them. As long as a rank answers that it is busy, the wait goes on, however long
 * its storage takes.
 */
final class Standstill {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    /** How long a rank may stay silent. A live rank answers a probe at once, even if its storage hangs. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

    private final Member member;
    private final Duration patience;
    private final List<Wait> waits = new ArrayList<>();
    private final Set<Integer> unreachable = new HashSet<>();
    private final Set<Integer> departed = new HashSet<>();
    private boolean deaf;

    Standstill(Member member, Duration timeout) {
        this.member = member;
        this.patience = timeout.compareTo(LONGEST_SILENCE) < 0 ? timeout : LONGEST_SILENCE;
    }

    /** Starts waiting for these ranks. The reply is the set of those that did not answer or could not be reached. */
    void await(long channel, Collection<Integer> ranks, Reply<Set<Integer>> reply) {
        Wait wait = new Wait(channel, ranks, reply);
        waits.add(wait);
        member.workStarted();
        wait.probe(FIRST_PAUSE);
    }

    /** Takes any message, of which only the answers to a probe matter here. */
    void heard(int from, Message message) {
        for (int i = waits.size() - 1; i >= 0; i--) {
            if (waits.get(i).channel == message.channel()) {
                waits.get(i).heard(from, message.type());
            }
        }
    }

    /** The rank has closed the group, which it does only after its calls have ended. */
    void left(int rank) {
        departed.add(rank);
    }

    /** The rank cannot be reached, so it will not answer. */
    void lost(int rank) {
        unreachable.add(rank);
    }

    /** This rank's transport is closing. */
    void close() {
        deaf = true;
    }

    private final class Wait {
        final long channel;
        private final Map<Integer, Duration> silences = new HashMap<>();
        private final Set<Integer> unheard = new TreeSet<>();
        private final Reply<Set<Integer>> reply;

        Wait(long channel, Collection<Integer> ranks, Reply<Set<Integer>> reply) {
            this.channel = channel;
            this.reply = reply;
            ranks.forEach(rank -> silences.put(rank, Duration.ZERO));
            silences.remove(member.rank());
        }

        void heard(int from, Message.Type type) {
            if (type == Message.Type.BUSY) {
                silences.replace(from, Duration.ZERO);
            } else if (type == Message.Type.FINISHED || type == Message.Type.IDLE || type == Message.Type.CLOSED) {
                silences.remove(from);
                endIfDone();
            }
        }

        void probe(Duration pause) {
            silences.keySet().removeAll(departed);
            for (int rank : List.copyOf(silences.keySet())) {
                if (deaf
                        || unreachable.contains(rank)
                        || silences.merge(rank, pause, Duration::plus).compareTo(patience) > 0) {
                    silences.remove(rank);
                    unheard.add(rank);
                } else {
                    member.send(rank, new Message(Message.Type.PROBE, channel, 0, 0, Message.EMPTY));
                }
            }
            endIfDone();
            if (!silences.isEmpty()) {
                Duration longer = pause.multipliedBy(2);
                member.schedule(pause, () -> probe(longer.compareTo(LONGEST_PAUSE) < 0 ? longer : LONGEST_PAUSE));
            }
        }

        private void endIfDone() {
            if (silences.isEmpty() && waits.remove(this)) {
                member.workEnded();
                reply.success(unheard);
            }
        }
    }
}
