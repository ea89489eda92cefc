package io.hintio.group.internal;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass up the {@link Tree} and down again, which leaves every rank with the same {@link Tally}. Every small
 * collective is a sweep, so ranks that call different things still meet, and find out. It costs two messages a rank.
 */
final class Sweep {
    private record Part(Tally tally, BinaryOperator<ByteBuffer> combiner, Consumer<Tally> done) {}

    private final Member member;
    private final Tree tree;
    private final long channel;
    private final long sequence;
    private final long number;
    private final Map<Integer, Tally> fromChildren = new HashMap<>();
    private @Nullable Tally fromOtherRoot;
    private @Nullable Part own;
    private @Nullable Tally subtree;

    Sweep(Member member, long channel, long sequence, long number) {
        this.member = member;
        this.tree = member.tree();
        this.channel = channel;
        this.sequence = sequence;
        this.number = number;
    }

    void enter(Tally tally, BinaryOperator<ByteBuffer> combiner, Consumer<Tally> done) {
        own = new Part(tally, combiner, done);
        advance();
    }

    void received(int from, Message message, byte[] encoded) {
        Tally tally = MessageReader.decode(message.payload(), Tally.CODEC);
        boolean up = message.type() == Message.Type.UP;
        if (up && tree.children().contains(from)) {
            fromChildren.put(from, tally);
            advance();
        } else if (up && tree.root() && from == tree.parent()) {
            fromOtherRoot = tally;
            advance();
        } else if (!up && !tree.root() && from == tree.parent() && own != null && subtree != null) {
            tree.children().forEach(child -> member.send(child, encoded));
            own.done.accept(tally);
        } else {
            throw MessageReader.malformed("no " + message.type() + " is due from this rank");
        }
    }

    void addAwaited(Set<Integer> ranks) {
        if (subtree != null) {
            ranks.add(tree.parent());
        } else if (own != null) {
            tree.children().stream()
                    .filter(child -> !fromChildren.containsKey(child))
                    .forEach(ranks::add);
        }
    }

    private void advance() {
        if (own == null || fromChildren.size() < tree.children().size()) {
            return;
        }
        if (subtree == null) {
            Tally joined = own.tally;
            for (int child : tree.children()) {
                joined = joined.join(Objects.requireNonNull(fromChildren.get(child)), own.combiner);
            }
            subtree = joined;
            member.send(tree.parent(), encode(Message.Type.UP, joined));
        }
        if (fromOtherRoot != null) {
            Tally all = member.rank() == 0
                    ? subtree.join(fromOtherRoot, own.combiner)
                    : fromOtherRoot.join(subtree, own.combiner);
            if (!tree.children().isEmpty()) {
                byte[] down = encode(Message.Type.DOWN, all);
                tree.children().forEach(child -> member.send(child, down));
            }
            own.done.accept(all);
        }
    }

    private byte[] encode(Message.Type type, Tally tally) {
        return new Message(type, channel, sequence, number, MessageWriter.encode(tally, Tally.CODEC)).encode();
    }
}
