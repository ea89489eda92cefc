package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.spi.Transport;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import net.openhft.chronicle.bytes.Bytes;

/** Builds a message in Chronicle {@link Bytes}, whose own string methods are avoided because they print to stderr. */
public final class MessageWriter {
    private static final int HEADER_ALLOWANCE = 1 << 20;

    private byte[] array = new byte[128];
    private Bytes<byte[]> bytes = Bytes.wrapForWrite(array);

    private MessageWriter() {}

    /** The value as bytes. */
    public static <T> ByteBuffer encode(T value, Codec<T> codec) {
        MessageWriter writer = new MessageWriter();
        codec.write(writer, value);
        return ByteBuffer.wrap(Arrays.copyOf(writer.array, (int) writer.bytes.writePosition()));
    }

    /** Refuses a value that, with the headers around it, would be too long for a message. */
    static ByteBuffer checkLength(ByteBuffer value) {
        int limit = Transport.MAX_MESSAGE_BYTES - HEADER_ALLOWANCE;
        if (value.remaining() > limit) {
            throw new HintIOException(
                    ErrorClass.ARG,
                    "a message between ranks has " + value.remaining() + " bytes; the limit is " + limit);
        }
        return value;
    }

    public MessageWriter writeBoolean(boolean value) {
        room(1).writeByte((byte) (value ? 1 : 0));
        return this;
    }

    public MessageWriter writeInt(int value) {
        room(Integer.BYTES).writeInt(value);
        return this;
    }

    public MessageWriter writeLong(long value) {
        room(Long.BYTES).writeLong(value);
        return this;
    }

    @SuppressWarnings("EnumOrdinal") // All ranks run one version, which each message's first field checks.
    public MessageWriter writeEnum(Enum<?> value) {
        return writeInt(value.ordinal());
    }

    public MessageWriter writeString(String value) {
        return writeBytes(ByteBuffer.wrap(value.getBytes(StandardCharsets.UTF_8)));
    }

    /** Writes the remaining bytes of a heap buffer, with their length, and leaves its position alone. */
    @SuppressWarnings("ByteBufferBackingArray") // The offset is taken into account.
    public MessageWriter writeBytes(ByteBuffer value) {
        writeInt(value.remaining());
        room(value.remaining()).write(value.array(), value.arrayOffset() + value.position(), value.remaining());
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

    /** An elastic Bytes would log each time it grows past 128 KiB. */
    private Bytes<byte[]> room(int count) {
        long written = bytes.writePosition();
        if (written + count > array.length) {
            array = Arrays.copyOf(array, Math.toIntExact(Math.max(written + count, written + written / 2)));
            bytes = Bytes.wrapForWrite(array).writePosition(written);
        }
        return bytes;
    }
}
