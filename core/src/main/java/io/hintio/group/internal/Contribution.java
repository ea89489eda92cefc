package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * What a range of consecutive ranks contributes to one sweep.
 *
 * @param rank the first of them
 * @param kind the collective call that they are in
 * @param step which of its steps they are at
 * @param last whether any of them will make no further call on the channel
 */
record Contribution(
        int rank, String kind, String step, boolean last, Optional<HintIOException> failure, ByteBuffer value) {
    static final Codec<Contribution> CODEC = Codec.of(
            (out, contribution) -> {
                out.writeInt(contribution.rank)
                        .writeString(contribution.kind)
                        .writeString(contribution.step)
                        .writeBoolean(contribution.last);
                Failure.CODEC.optional().write(out, contribution.failure);
                out.writeBytes(contribution.value);
            },
            in -> new Contribution(
                    in.readInt(0, Integer.MAX_VALUE),
                    in.readString(),
                    in.readString(),
                    in.readBoolean(),
                    Failure.CODEC.optional().read(in),
                    in.readBytes()));

    /**
     * Joins this range of ranks with the next higher one. The values are combined only if both ranges are in the same
     * step of the same call; otherwise the result is a failure.
     */
    Contribution join(Contribution upper, BinaryOperator<ByteBuffer> combiner) {
        Optional<HintIOException> failed = failure.or(upper::failure).or(() -> difference(upper));
        ByteBuffer combined = Message.EMPTY;
        if (failed.isEmpty()) {
            try {
                combined = MessageWriter.checkLength(combiner.apply(value, upper.value));
            } catch (Throwable e) {
                failed = Optional.of(Failure.of(e));
            }
        }
        return new Contribution(rank, kind, step, last || upper.last, failed, combined);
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
