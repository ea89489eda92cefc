package io.hintio.internal.collective;

import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Codec;
import java.util.List;

/**
 * What a rank tells an aggregator: the bytes of the domain that it wants, or that the ranks of its host want.
 *
 * @param shares in rank order, and none of them empty
 * @param maxMessageBytes the most that the rank has memory to send or receive at once
 */
record Request(List<Share> shares, int maxMessageBytes) {
    private static final Codec<Share> SHARE = Codec.of(
            (out, share) -> LayoutCodec.CODEC.write(out.writeInt(share.rank()), share.layout()),
            in -> new Share(in.readInt(0, Integer.MAX_VALUE), LayoutCodec.CODEC.read(in)));

    static final Codec<Request> CODEC = Codec.of(
            (out, request) -> out.writeList(request.shares, SHARE).writeInt(request.maxMessageBytes),
            in -> new Request(in.readList(SHARE), in.readInt(1, Integer.MAX_VALUE)));
}
