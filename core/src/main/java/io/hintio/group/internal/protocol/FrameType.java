package io.hintio.group.internal.protocol;

import java.nio.ByteBuffer;

/** The kinds of frame. A frame's header is its kind and a tag, in two bytes each, and its body's length in four. */
enum FrameType {
    /** Part of a message, of which more follows. */
    MESSAGE_PART(1, 64 << 10),
    /** A whole message, or its last part. */
    MESSAGE(2, 64 << 10),
    /** The receiver has memory for the bulk transfer with this tag. */
    PULL(3, 0),
    /** The next bytes of the bulk transfer with this tag. Messages overtake a transfer between its frames. */
    DATA(4, 1 << 20),
    /** The sender of this frame is taking in data. */
    ALIVE(5, 0),
    /** The last frame of a rank that closes its transport. */
    GOODBYE(6, 0);

    static final int HEADER_BYTES = 8;

    final short code;
    final int maxBodyBytes;

    FrameType(int code, int maxBodyBytes) {
        this.code = (short) code;
        this.maxBodyBytes = maxBodyBytes;
    }

    ByteBuffer header(int tag, int bodyBytes) {
        return ByteBuffer.allocate(HEADER_BYTES)
                .putShort(code)
                .putShort((short) tag)
                .putInt(bodyBytes)
                .flip();
    }
}
