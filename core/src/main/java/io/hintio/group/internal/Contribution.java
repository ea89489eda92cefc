package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * What a range of consecutive ranks contributes to one sweep.
 *
 * @param rank the first of them
 * @param ranks how many they are
 * @param kind the collective call that they are in
 * @param step which of its steps they are at
 * @param last whether any of them will make no further call on the channel
 */
record Contribution(
        int rank,
        int ranks,
        String kind,
        String step,
        boolean last,
        Optional<HintIOException> failure,
        ByteBuffer value) {
    static final Codec<Contribution> CODEC = Codec.of(
            (out, contribution) -> {
                out.writeInt(contribution.rank)
                        .writeInt(contribution.ranks)
                        .writeString(contribution.kind)
                        .writeString(contribution.step)
                        .writeBoolean(contribution.last);
                Failure.OPTIONAL.write(out, contribution.failure);
                out.writeBytes(contribution.value);
            },
            in -> new Contribution(
                    in.readInt(0, Integer.MAX_VALUE),
                    in.readInt(1, Integer.MAX_VALUE),
                    in.readString(),
                    in.readString(),
                    in.readBoolean(),
                    Failure.OPTIONAL.read(in),
                    in.readBytes()));

    static final Codec<List<Contribution>> LIST =
            Codec.of((out, list) -> out.writeList(list, CODEC), in -> in.readList(CODEC));

    private static final Comparator<Contribution> BY_RANK = Comparator.comparingInt(Contribution::rank);

    /** A longer list is joined by halves, since joining one by one copies a growing value again and again. */
    private static final int LONGEST_FOLD = 32;

    /**
     * Sorts the parts, and joins those that follow each other. Values must combine in rank order, so a host whose ranks
     * are not consecutive passes several parts on.
     */
    static List<Contribution> joinAll(List<Contribution> parts, BinaryOperator<ByteBuffer> combiner) {
        if (parts.size() == 1) {
            return parts;
        }
        parts.sort(BY_RANK);
        for (Contribution part : parts) {
            if (part.failure.isPresent() || part.difference(parts.get(0)).isPresent()) {
                // The step will fail, and the combiner may not even belong to these values.
                return fold(parts, CallState.NO_VALUE);
            }
        }
        return fold(parts, combiner);
    }

    private static List<Contribution> fold(List<Contribution> sorted, BinaryOperator<ByteBuffer> combiner) {
        List<Contribution> parts = sorted;
        if (sorted.size() > LONGEST_FOLD) {
            parts = fold(sorted.subList(0, sorted.size() / 2), combiner);
            parts.addAll(fold(sorted.subList(sorted.size() / 2, sorted.size()), combiner));
        }
        List<Contribution> joined = new ArrayList<>();
        Contribution lower = parts.get(0);
        for (int i = 1; i < parts.size(); i++) {
            Contribution upper = parts.get(i);
            if (lower.rank + lower.ranks == upper.rank) {
                lower = lower.join(upper, combiner);
            } else {
                joined.add(lower);
                lower = upper;
            }
        }
        joined.add(lower);
        return joined;
    }

    /**
     * Joins this range of ranks with the next higher one. The values are combined only if both ranges are in the same
     * step of the same call; otherwise the result is a failure.
     */
    Contribution join(Contribution upper, BinaryOperator<ByteBuffer> combiner) {
        Optional<HintIOException> failed =
                failure.isPresent() ? failure : upper.failure.isPresent() ? upper.failure : difference(upper);
        ByteBuffer combined = Message.EMPTY;
        if (failed.isEmpty()) {
            try {
                combined = MessageWriter.checkLength(combiner.apply(value, upper.value));
            } catch (Throwable e) {
                failed = Optional.of(Failure.of(e));
            }
        }
        return new Contribution(rank, ranks + upper.ranks, kind, step, last || upper.last, failed, combined);
    }

    private Optional<HintIOException> difference(Contribution upper) {
        boolean sameKind = kind.equals(upper.kind);
        if (sameKind && step.equals(upper.step)) {
            return Optional.empty();
        }
        return Optional.of(
                new HintIOException(ErrorClass.NOT_SAME, describe(sameKind) + " but " + upper.describe(sameKind)));
    }

    private String describe(boolean withStep) {
        return "rank " + rank + " called " + kind + (withStep ? " (" + step + ")" : "");
    }
}
