package io.hintio.group.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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
    private final Map<Integer, List<Contribution>> fromChildren = new HashMap<>();
    private @Nullable List<Contribution> fromOtherRoot;
    private @Nullable Part own;
    private @Nullable List<Contribution> subtree;

    Sweep(Member member, long channel, long sequence, long number) {
        this.member = member;
        this.tree = member.tree(channel, sequence);
        this.channel = channel;
        this.sequence = sequence;
        this.number = number;
    }

    void enter(Contribution contribution, BinaryOperator<ByteBuffer> combiner, Consumer<Contribution> done) {
        own = new Part(contribution, combiner, done);
        advance();
    }

    void received(int from, Message message, byte[] encoded) {
        List<Contribution> parts = MessageReader.decode(message.payload(), Contribution.LIST);
        boolean up = message.type() == Message.Type.UP;
        if (up && tree.children().contains(from)) {
            fromChildren.put(from, parts);
            advance();
        } else if (up && tree.root() && from == tree.parent()) {
            fromOtherRoot = parts;
            advance();
        } else if (!up && !tree.root() && from == tree.parent() && own != null && subtree != null) {
            tree.children().forEach(child -> member.send(child, encoded));
            own.done.accept(whole(parts));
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
            List<Contribution> parts = new ArrayList<>();
            parts.add(own.contribution);
            for (int child : tree.children()) {
                parts.addAll(Objects.requireNonNull(fromChildren.get(child)));
            }
            subtree = Contribution.joinAll(parts, own.combiner);
            member.send(tree.parent(), encode(Message.Type.UP, subtree));
        }
        if (fromOtherRoot != null) {
            fromOtherRoot.addAll(subtree);
            List<Contribution> joined = Contribution.joinAll(fromOtherRoot, own.combiner);
            Contribution all = whole(joined);
            if (!tree.children().isEmpty()) {
                byte[] down = encode(Message.Type.DOWN, joined);
                tree.children().forEach(child -> member.send(child, down));
            }
            own.done.accept(all);
        }
    }

    private Contribution whole(List<Contribution> parts) {
        if (parts.size() != 1 || parts.get(0).ranks() != member.size()) {
            throw MessageReader.malformed("a sweep does not cover the ranks");
        }
        return parts.get(0);
    }

    private byte[] encode(Message.Type type, List<Contribution> parts) {
        return new Message(type, channel, sequence, number, MessageWriter.encode(parts, Contribution.LIST)).encode();
    }
}
