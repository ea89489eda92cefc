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
 */
record Tally(int rank, String kind, String step, Optional<HintIOException> failure, ByteBuffer value) {
    static final Codec<Tally> CODEC = Codec.of(
            (out, tally) -> {
                out.writeInt(tally.rank).writeString(tally.kind).writeString(tally.step);
                Failure.CODEC.optional().write(out, tally.failure);
                out.writeBytes(tally.value);
            },
            in -> new Tally(
                    in.readInt(0, Integer.MAX_VALUE),
                    in.readString(),
                    in.readString(),
                    Failure.CODEC.optional().read(in),
                    in.readBytes()));

    /** Joins this run with the one above it. Values meet only if both runs are in the same step of the same call. */
    Tally join(Tally upper, BinaryOperator<ByteBuffer> combiner) {
        if (failure.isPresent()) {
            return this;
        }
        if (!kind.equals(upper.kind)) {
            return differing(kind, upper.rank, upper.kind);
        }
        if (upper.failure.isPresent()) {
            return failed(upper.failure.get());
        }
        if (!step.equals(upper.step)) {
            return differing(kind + " (" + step + ")", upper.rank, kind + " (" + upper.step + ")");
        }
        try {
            return new Tally(rank, kind, step, failure, MessageWriter.checkLength(combiner.apply(value, upper.value)));
        } catch (RuntimeException e) {
            return failed(Failure.of(e));
        }
    }

    private Tally differing(String ours, int otherRank, String theirs) {
        return failed(new HintIOException(
                ErrorClass.NOT_SAME,
                "rank " + rank + " called " + ours + " but rank " + otherRank + " called " + theirs));
    }

    private Tally failed(HintIOException error) {
        return new Tally(rank, kind, step, Optional.of(error), Message.EMPTY);
    }
}
