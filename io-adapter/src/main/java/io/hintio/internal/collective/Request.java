package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Codec;

/**
 * What a rank tells an aggregator: the bytes that it wants of the domain.
 *
 * @param maxMessageBytes the most that the rank has memory to send or receive at once
 */
record Request(Layout layout, int maxMessageBytes) {
    static final Codec<Request> CODEC = Codec.of(
            (out, request) -> LayoutCodec.CODEC.write(out.writeInt(request.maxMessageBytes), request.layout), in -> {
                int maxMessageBytes = in.readInt(1, Integer.MAX_VALUE);
                return new Request(LayoutCodec.CODEC.read(in), maxMessageBytes);
            });
}
