package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rank-to-rank traffic of one collective call. Sends and receives with the same peer and tag are matched in the
 * order in which they were given.
 */
final class PointToPoint {
    private static final int MAX_UNCLAIMED = 1 << 20;

    /** The JVM would generate these methods at their first use, which holds up every call of the rank for 50 ms. */
    private record Address(Message.Type type, int peer, long tag) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Address address
                    && type == address.type
                    && peer == address.peer
                    && tag == address.tag;
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(tag) + peer;
        }
    }

    private record Claim(Consumer<Message> take, Reply<?> reply) {}

    private record Watch(List<Integer> peers, Reply<?> reply) {}

    /** Memory that the transport holds. It is not a record, because two loans with equal fields must stay distinct. */
    private static final class Loan {
        final int peer;
        final Reply<?> reply;

        Loan(int peer, Reply<?> reply) {
            this.peer = peer;
            this.reply = reply;
        }
    }

    private final Member member;
    private final long channel;
    private final long sequence;
    private final Runnable onReturn;
    private final Map<Address, Queue<Message>> unclaimed = new HashMap<>();
    private final Map<Address, Queue<Claim>> claims = new HashMap<>();
    private final Set<Loan> loans = new HashSet<>();
    private final List<Watch> watches = new ArrayList<>(0);
    private int unclaimedCount;
    private @Nullable HintIOException stopped;

    /** {@code onReturn} runs whenever the transport gives memory back. */
    PointToPoint(Member member, long channel, long sequence, Runnable onReturn) {
        this.member = member;
        this.channel = channel;
        this.sequence = sequence;
        this.onReturn = onReturn;
    }

    void send(int to, long tag, ByteBuffer source, Reply<Void> reply) {
        if (refused(reply)) {
            return;
        }
        Loan loan = new Loan(to, reply);
        Announcement announcement = member.bulk().send(to, source, () -> returned(loan, () -> reply.success(null)));
        if (announcement == null) {
            reply.error(
                    new HintIOException(ErrorClass.OVERLOADED, "too many transfers to rank " + to + " are in flight"));
            return;
        }
        loans.add(loan);
        member.send(
                to,
                new Message(
                        Message.Type.ANNOUNCEMENT,
                        channel,
                        sequence,
                        tag,
                        MessageWriter.encode(announcement, Announcement.CODEC)));
    }

    void receive(int from, long tag, ByteBuffer target, Reply<Integer> reply) {
        claim(
                new Address(Message.Type.ANNOUNCEMENT, from, tag),
                new Claim(message -> accept(from, message, target, reply), reply));
    }

    void post(int to, long tag, ByteBuffer value, Reply<Void> reply) {
        if (!refused(reply)) {
            member.send(to, new Message(Message.Type.POST, channel, sequence, tag, value));
            reply.success(null);
        }
    }

    void take(int from, long tag, Reply<ByteBuffer> reply) {
        claim(new Address(Message.Type.POST, from, tag), new Claim(message -> reply.success(message.payload()), reply));
    }

    void watch(List<Integer> peers, Reply<?> reply) {
        if (!refused(reply)) {
            watches.add(new Watch(peers, reply));
        }
    }

    void received(int from, Message message) {
        Address address = new Address(message.type(), from, message.step());
        Claim claim = poll(claims, address);
        if (claim != null) {
            claim.take.accept(message);
        } else if (stopped != null) {
            member.bulk().discard(from, message);
        } else if (++unclaimedCount > MAX_UNCLAIMED) {
            throw MessageReader.malformed("more than " + MAX_UNCLAIMED + " messages wait to be claimed");
        } else {
            unclaimed.computeIfAbsent(address, key -> new ArrayDeque<>()).add(message);
        }
    }

    /** Fails whatever waits for a peer and all that comes later. Transfers under way run to their end. */
    void stop(HintIOException cause) {
        if (stopped != null) {
            return;
        }
        stopped = cause;
        claims.values().forEach(queue -> queue.forEach(claim -> claim.reply.error(cause)));
        claims.clear();
        watches.forEach(watch -> watch.reply.error(cause));
        watches.clear();
        unclaimed.forEach(
                (address, queue) -> queue.forEach(message -> member.bulk().discard(address.peer, message)));
        unclaimed.clear();
    }

    /** Fails the receives that still wait for this peer. It has ended its part, and all that it sent has arrived. */
    void nothingMoreFrom(int peer) {
        for (Address address : List.copyOf(claims.keySet())) {
            if (address.peer == peer) {
                HintIOException cause = new HintIOException(
                        ErrorClass.NOT_SAME, "rank " + peer + " ended its part without sending what was due");
                Objects.requireNonNull(claims.remove(address)).forEach(claim -> claim.reply.error(cause));
            }
        }
    }

    boolean holdsMemory() {
        return !loans.isEmpty();
    }

    /** Fails the transfers that the transport will never end. */
    void abandon(HintIOException cause) {
        List.copyOf(loans).forEach(loan -> loan.reply.error(cause));
        loans.clear();
    }

    void addAwaited(Set<Integer> ranks) {
        claims.keySet().forEach(address -> ranks.add(address.peer));
        loans.forEach(loan -> ranks.add(loan.peer));
        watches.forEach(watch -> ranks.addAll(watch.peers));
    }

    private void claim(Address address, Claim claim) {
        if (refused(claim.reply)) {
            return;
        }
        Message message = poll(unclaimed, address);
        if (message == null) {
            claims.computeIfAbsent(address, key -> new ArrayDeque<>()).add(claim);
        } else {
            unclaimedCount--;
            claim.take.accept(message);
        }
    }

    private void accept(int from, Message message, ByteBuffer target, Reply<Integer> reply) {
        Announcement announcement;
        try {
            announcement = MessageReader.decode(message.payload(), Announcement.CODEC);
        } catch (HintIOException e) {
            reply.error(e);
            throw e;
        }
        if (announcement.length() > target.remaining()) {
            member.bulk().discard(from, message);
            reply.error(new HintIOException(
                    ErrorClass.NOT_SAME,
                    "rank " + from + " sent " + announcement.length() + " bytes where at most " + target.remaining()
                            + " were due"));
            return;
        }
        Loan loan = new Loan(from, reply);
        loans.add(loan);
        member.bulk()
                .receive(from, announcement, target, () -> returned(loan, () -> reply.success(announcement.length())));
    }

    private void returned(Loan loan, Runnable signal) {
        if (loans.remove(loan)) {
            signal.run();
            onReturn.run();
        }
    }

    private boolean refused(Reply<?> reply) {
        if (stopped != null) {
            reply.error(stopped);
        }
        return stopped != null;
    }

    private static <T> @Nullable T poll(Map<Address, Queue<T>> queues, Address address) {
        Queue<T> queue = queues.get(address);
        if (queue == null) {
            return null;
        }
        if (queue.size() == 1) {
            queues.remove(address);
        }
        return queue.remove();
    }
}
