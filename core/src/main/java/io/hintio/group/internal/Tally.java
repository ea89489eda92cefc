package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * What a run of neighbouring ranks brings to one sweep.
 *
 * @param rank the first of them
 * @param kind the collective call that they are in
 * @param step which of its steps they are at
 * @param last whether any of them will make no further call on the channel
 */
record Tally(int rank, String kind, String step, boolean last, Optional<HintIOException> failure, ByteBuffer value) {
    static final Codec<Tally> CODEC = Codec.of(
            (out, tally) -> {
                out.writeInt(tally.rank)
                        .writeString(tally.kind)
                        .writeString(tally.step)
                        .writeBoolean(tally.last);
                Failure.CODEC.optional().write(out, tally.failure);
                out.writeBytes(tally.value);
            },
            in -> new Tally(
                    in.readInt(0, Integer.MAX_VALUE),
                    in.readString(),
                    in.readString(),
                    in.readBoolean(),
                    Failure.CODEC.optional().read(in),
                    in.readBytes()));

    /** Joins this run with the one above it. Values meet only if both runs are in the same step of the same call. */
    Tally join(Tally upper, BinaryOperator<ByteBuffer> combiner) {
        Optional<HintIOException> failed = failure.or(upper::failure).or(() -> difference(upper));
        ByteBuffer combined = Message.EMPTY;
        if (failed.isEmpty()) {
            try {
                combined = MessageWriter.checkLength(combiner.apply(value, upper.value));
            } catch (Throwable e) {
                failed = Optional.of(Failure.of(e));
            }
        }
        return new Tally(rank, kind, step, last || upper.last, failed, combined);
    }

    private Optional<HintIOException> difference(Tally upper) {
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
