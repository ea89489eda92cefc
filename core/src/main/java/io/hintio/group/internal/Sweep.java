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
 * One pass up the {@link Tree} and down again, which leaves every rank with the same {@link Contribution}. It costs two
 * messages for each rank. Barriers, broadcasts, gathers and reductions are all sweeps, so ranks that call different
 * ones still exchange messages and notice the mismatch instead of hanging.
 */
final class Sweep {
    private record Part(Contribution contribution, BinaryOperator<ByteBuffer> combiner, Consumer<Contribution> done) {}

    private final Member member;
    private final Tree tree;
    private final long channel;
    private final long sequence;
    private final long number;
    private final Map<Integer, Contribution> fromChildren = new HashMap<>();
    private @Nullable Contribution fromOtherRoot;
    private @Nullable Part own;
    private @Nullable Contribution subtree;

    Sweep(Member member, long channel, long sequence, long number) {
        this.member = member;
        this.tree = member.tree();
        this.channel = channel;
        this.sequence = sequence;
        this.number = number;
    }

    void enter(Contribution contribution, BinaryOperator<ByteBuffer> combiner, Consumer<Contribution> done) {
        own = new Part(contribution, combiner, done);
        advance();
    }

    void received(int from, Message message, byte[] encoded) {
        Contribution contribution = MessageReader.decode(message.payload(), Contribution.CODEC);
        boolean up = message.type() == Message.Type.UP;
        if (up && tree.children().contains(from)) {
            fromChildren.put(from, contribution);
            advance();
        } else if (up && tree.root() && from == tree.parent()) {
            fromOtherRoot = contribution;
            advance();
        } else if (!up && !tree.root() && from == tree.parent() && own != null && subtree != null) {
            tree.children().forEach(child -> member.send(child, encoded));
            own.done.accept(contribution);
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
            Contribution joined = own.contribution;
            for (int child : tree.children()) {
                joined = joined.join(Objects.requireNonNull(fromChildren.get(child)), own.combiner);
            }
            subtree = joined;
            member.send(tree.parent(), encode(Message.Type.UP, joined));
        }
        if (fromOtherRoot != null) {
            Contribution all = member.rank() == 0
                    ? subtree.join(fromOtherRoot, own.combiner)
                    : fromOtherRoot.join(subtree, own.combiner);
            if (!tree.children().isEmpty()) {
                byte[] down = encode(Message.Type.DOWN, all);
                tree.children().forEach(child -> member.send(child, down));
            }
            own.done.accept(all);
        }
    }

    private byte[] encode(Message.Type type, Contribution contribution) {
        return new Message(type, channel, sequence, number, MessageWriter.encode(contribution, Contribution.CODEC))
                .encode();
    }
}
