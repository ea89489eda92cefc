package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Named values that must be the same on all ranks, and the lowest rank known to hold them. */
public record Agreement(int rank, Map<String, String> values) {
    public static final Codec<Agreement> CODEC = Codec.of(
            (out, agreement) -> out.writeInt(agreement.rank).writeMap(agreement.values),
            in -> new Agreement(in.readInt(0, Integer.MAX_VALUE), in.readMap()));

    /** As {@link #with}, on encoded agreements. It decodes them only if their bytes differ in more than the rank. */
    static ByteBuffer join(ByteBuffer lower, ByteBuffer upper) {
        if (!afterRank(lower).equals(afterRank(upper))) {
            MessageReader.decode(lower, CODEC).with(MessageReader.decode(upper, CODEC));
        }
        return lower;
    }

    private static ByteBuffer afterRank(ByteBuffer encoded) {
        return encoded.duplicate().position(encoded.position() + Math.min(Integer.BYTES, encoded.remaining()));
    }

    /**
     * This agreement, if the other ranks hold the same values.
     *
     * @throws HintIOException {@code NOT_SAME} if they do not
     */
    public Agreement with(Agreement other) {
        Set<String> keys = new LinkedHashSet<>(values.keySet());
        keys.addAll(other.values.keySet());
        for (String key : keys) {
            if (!Objects.equals(values.get(key), other.values.get(key))) {
                throw new HintIOException(
                        ErrorClass.NOT_SAME, key + " is " + holding(key) + " but " + other.holding(key));
            }
        }
        return this;
    }

    private String holding(String key) {
        return values.getOrDefault(key, "not set") + " on rank " + rank;
    }
}
