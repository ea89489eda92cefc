package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;

/**
 * Builds a message, with numbers in little-endian order. It works on a plain array, because every call of a
 * {@code ByteBuffer} is several in a JVM that is still cold. It does without Chronicle Bytes, which logs an error when it loads in a JVM without flags, and
 * offers no way to prevent that.
 */
public final class MessageWriter {

    private static final int HEADER_ALLOWANCE = 1 << 20;

    private byte[] array = new byte[256];

    private int length;

    public MessageWriter() {}

    /** The value as bytes. */
    public static <T> ByteBuffer encode(T value, Codec<T> codec) {
        MessageWriter writer = new MessageWriter();
        codec.write(writer, value);
        return writer.toBuffer();
    }

    /** What has been written, in an array of just that length. */
    public ByteBuffer toBuffer() {
        return ByteBuffer.wrap(length == array.length ? array : Arrays.copyOf(array, length));
    }

    /** Refuses a value that, with the headers around it, would be too long for a message. */
    static ByteBuffer checkLength(ByteBuffer value) {
        checkLength(value.remaining());
        return value;
    }

    private static int checkLength(long bytes) {
        int limit = Transport.MAX_MESSAGE_BYTES - HEADER_ALLOWANCE;
        if (bytes > limit) {
            throw new HintIOException(
                    ErrorClass.ARG, "a message between ranks has " + bytes + " bytes; the limit is " + limit);
        }
        return (int) bytes;
    }

    public MessageWriter writeBoolean(boolean value) {
        int at = reserve(1);
        array[at] = (byte) (value ? 1 : 0);
        return this;
    }

    public MessageWriter writeInt(int value) {
        int at = reserve(Integer.BYTES);
        array[at] = (byte) value;
        array[at + 1] = (byte) (value >> 8);
        array[at + 2] = (byte) (value >> 16);
        array[at + 3] = (byte) (value >> 24);
        return this;
    }

    public MessageWriter writeLong(long value) {
        return writeInt((int) value).writeInt((int) (value >> 32));
    }

    /** Writes the count, and gives room for so many longs. The caller fills it before it writes anything else. */
    public LongBuffer reserveLongs(long count) {
        int bytes = checkLength(count * Long.BYTES);
        writeInt((int) count);
        int at = reserve(bytes);
        return ByteBuffer.wrap(array, at, bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    @SuppressWarnings("EnumOrdinal") // All ranks run one version, which each message's first field checks.
    public MessageWriter writeEnum(Enum<?> value) {
        return writeInt(value.ordinal());
    }

    public MessageWriter writeString(String value) {
        byte[] text = value.getBytes(StandardCharsets.UTF_8);
        writeInt(text.length);
        int at = reserve(text.length);
        System.arraycopy(text, 0, array, at, text.length);
        return this;
    }

    /** Writes the remaining bytes of a buffer, with their length, and leaves its position alone. */
    public MessageWriter writeBytes(ByteBuffer value) {
        int count = value.remaining();
        writeInt(count);
        int at = reserve(count);
        value.get(value.position(), array, at, count);
        return this;
    }

    public <T> MessageWriter writeList(Collection<T> values, Codec<T> codec) {
        writeInt(values.size());
        values.forEach(value -> codec.write(this, value));
        return this;
    }

    public MessageWriter writeMap(Map<String, String> entries) {
        writeInt(entries.size());
        entries.forEach((key, value) -> writeString(key).writeString(value));
        return this;
    }

    /** Makes room, and returns where it starts. */
    private int reserve(int count) {
        int at = length;
        length = Math.addExact(at, count);
        if (length > array.length) {
            array = Arrays.copyOf(array, Math.max(length, at < 1 << 24 ? 4 * at : at + at / 2));
        }
        return at;
    }
}
