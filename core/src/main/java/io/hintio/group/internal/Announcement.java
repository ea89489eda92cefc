package io.hintio.group.internal;

import io.hintio.group.internal.transport.Transport;

/**
 * Tells the receiver of a bulk transfer that the sender has started it. A rank posts a receive only after such an
 * announcement, and it receives every announced transfer, into scratch memory if it is unwanted. So every send meets
 * its receive, and the transport never has to cancel either.
 */
record Announcement(int transportTag, int length) {
    static final Codec<Announcement> CODEC = Codec.of(
            (out, announcement) -> out.writeInt(announcement.transportTag).writeInt(announcement.length),
            in -> new Announcement(in.readInt(1, Transport.MAX_TAG), in.readInt(0, Integer.MAX_VALUE)));
}
