package io.hintio.group.internal;

import io.hintio.group.internal.transport.Transport;

/**
 * Announces a bulk transfer that its sender has started. A receive is only ever posted for an offer, and every offer is
 * received, if need be into scratch memory. So no request stays unmatched and none has to be cancelled.
 */
record Offer(int transportTag, int length) {
    static final Codec<Offer> CODEC = Codec.of(
            (out, offer) -> out.writeInt(offer.transportTag).writeInt(offer.length),
            in -> new Offer(in.readInt(1, Transport.MAX_TAG), in.readInt(0, Integer.MAX_VALUE)));
}
