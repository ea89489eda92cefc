package io.hintio.group.internal;

import io.hintio.group.internal.transport.Transport;

/**
 * Announces a bulk transfer that its sender has started. A receive is only ever posted for an announcement, and every announcement is
 * received, if need be into scratch memory. So no request stays unmatched and none has to be cancelled.
 */
record Announcement(int transportTag, int length) {
    static final Codec<Announcement> CODEC = Codec.of(
            (out, announcement) -> out.writeInt(announcement.transportTag).writeInt(announcement.length),
            in -> new Announcement(in.readInt(1, Transport.MAX_TAG), in.readInt(0, Integer.MAX_VALUE)));
}
