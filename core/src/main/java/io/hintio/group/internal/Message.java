package io.hintio.group.internal;

import java.nio.ByteBuffer;

/**
 * What ranks send each other.
 *
 * @param channel the group's own channel, or a file's
 * @param sequence the number of the collective call on that channel, or of the request
 * @param step the number of the sweep within the call, or the tag of a point-to-point message
 */
record Message(Type type, long channel, long sequence, long step, ByteBuffer payload) {
    static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    /** "hio" and the version of this format. */
    private static final int MAGIC = 0x68696f03;

    private static final Codec<Message> CODEC = Codec.of(
            (out, message) -> out.writeInt(MAGIC)
                    .writeEnum(message.type)
                    .writeLong(message.channel)
                    .writeLong(message.sequence)
                    .writeLong(message.step)
                    .writeBytes(message.payload),
            in -> {
                if (in.readInt() != MAGIC) {
                    throw MessageReader.malformed("it is not from this version of hintio");
                }
                return new Message(
                        in.readEnum(Type.values()), in.readLong(), in.readLong(), in.readLong(), in.readBytes());
            });

    enum Type {
        /** The {@link Contribution} of a subtree. */
        UP,
        /** The {@link Contribution} of all ranks. */
        DOWN,
        /** A bulk transfer waits to be received. */
        ANNOUNCEMENT,
        /** A value for one rank. */
        POST,
        /** The call has failed somewhere, so nobody should wait for a message any longer. */
        DOOM,
        REQUEST,
        ANSWER,
        REFUSAL,
        /** Asks a silent rank what it is doing on the channel. The next four are the answers. */
        PROBE,
        BUSY,
        /** It has done its part of the call, and waits for the outcome. */
        FINISHED,
        IDLE,
        CLOSED,
        /** The group is broken, for the reason given. */
        BREAK
    }

    static Message decode(byte[] bytes) {
        return MessageReader.decode(ByteBuffer.wrap(bytes), CODEC);
    }

    @SuppressWarnings("ByteBufferBackingArray") // The encoder wraps a whole array.
    byte[] encode() {
        return MessageWriter.encode(this, CODEC).array();
    }
}
