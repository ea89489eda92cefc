package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The header at the start of a copy. A seal consists of such a header alone. docs/devices.md has the format.
 *
 * @param owner the primary's device, as {@code host:directory}; empty in a seal, which is on that device
 * @param name the primary's path under its device
 * @param access an encoded {@link SavedAccess}. Without one the header has version 1, as that of a seal does.
 */
record CopyHeader(CopyState state, Digest digest, int permissions, String owner, String name, ByteBuffer access) {
    private static final byte[] MAGIC = "HINTIOPC".getBytes(US_ASCII);
    private static final int PLAIN_VERSION = 1;
    private static final int ACCESS_VERSION = 2;
    static final int STATE_OFFSET = 12;
    static final int STATE_BYTES = 4;
    private static final int CHECKED_OFFSET = STATE_OFFSET + STATE_BYTES;
    private static final int FIXED_BYTES = 40;

    CopyHeader(CopyState state, Digest digest, int permissions, String owner, String name) {
        this(state, digest, permissions, owner, name, ByteBuffer.allocate(0));
    }

    /** The length of a header without the part for the access. */
    static int plainLength(String owner, String name) {
        return FIXED_BYTES + owner.getBytes(UTF_8).length + name.getBytes(UTF_8).length;
    }

    /** How much longer this access makes a header. */
    static int accessLength(ByteBuffer access) {
        return access.hasRemaining() ? Integer.BYTES + access.remaining() : 0;
    }

    static CopyHeader decode(ByteBuffer source) {
        ByteBuffer in = source.slice();
        try {
            if (!Arrays.equals(take(in, MAGIC.length), MAGIC)) {
                throw unreadable("has a damaged header");
            }
            int version = in.getInt();
            if (version != PLAIN_VERSION && version != ACCESS_VERSION) {
                throw unreadable("has format version " + version + ", and this hintio reads only versions 1 and 2");
            }
            CopyHeader header = new CopyHeader(
                    CopyState.of(ByteBuffer.wrap(take(in, STATE_BYTES))),
                    new Digest(in.getLong(), in.getInt()),
                    in.getInt(),
                    text(in),
                    text(in),
                    ByteBuffer.wrap(take(in, version == PLAIN_VERSION ? 0 : in.getInt())));
            if (checksum(in) != in.getInt()) {
                throw unreadable("has a damaged header");
            }
            return header;
        } catch (BufferUnderflowException cutShort) {
            throw unreadable("has a damaged header");
        }
    }

    ByteBuffer encode() {
        ByteBuffer out = ByteBuffer.allocate(plainLength(owner, name) + accessLength(access))
                .put(MAGIC)
                .putInt(access.hasRemaining() ? ACCESS_VERSION : PLAIN_VERSION)
                .put(state.bytes())
                .putLong(digest.length())
                .putInt(digest.checksum())
                .putInt(permissions);
        for (String text : new String[] {owner, name}) {
            byte[] bytes = text.getBytes(UTF_8);
            out.putShort((short) bytes.length).put(bytes);
        }
        if (access.hasRemaining()) {
            out.putInt(access.remaining()).put(access.slice());
        }
        return out.putInt(checksum(out)).flip();
    }

    CopyHeader with(CopyState newState, String newOwner) {
        return new CopyHeader(newState, digest, permissions, newOwner, name, access);
    }

    /** The seal for this copy. */
    CopyHeader seal(CopyState newState) {
        return new CopyHeader(newState, digest, permissions, "", name);
    }

    /**
     * The checksum of the header up to the buffer's position. It leaves out the state and what comes before it, so that
     * the state can be overwritten in place.
     */
    private static int checksum(ByteBuffer header) {
        CRC32C crc = new CRC32C();
        crc.update(header.slice(CHECKED_OFFSET, header.position() - CHECKED_OFFSET));
        return (int) crc.getValue();
    }

    static String text(ByteBuffer in) {
        return new String(take(in, Short.toUnsignedInt(in.getShort())), UTF_8);
    }

    static byte[] take(ByteBuffer in, int count) {
        if (count < 0 || count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[count];
        in.get(bytes);
        return bytes;
    }

    private static HintIOException unreadable(String reason) {
        return new HintIOException(ErrorClass.IO, reason);
    }
}
