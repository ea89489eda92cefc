package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what {@link MessageWriter} wrote. Every length is checked against the remaining bytes before it is used. */
public final class MessageReader {
    private final byte[] array;

    private final int end;
    private int position;

    @SuppressWarnings("ByteBufferBackingArray") // The offset is taken into account.
    private MessageReader(ByteBuffer message) {
        array = message.array();

        position = message.arrayOffset() + message.position();
        end = position + message.remaining();
    }

    /**
     * The value that fills a heap buffer, whose position is left alone.
     *
     * @throws HintIOException {@code GROUP_BROKEN} if the bytes are anything else
     */
    public static <T> T decode(ByteBuffer message, Codec<T> codec) {
        MessageReader reader = new MessageReader(message);
        T value = codec.read(reader);
        if (reader.position != reader.end) {
            throw malformed((reader.end - reader.position) + " bytes are left over");
        }
        return value;
    }

    /** The error for a codec to throw at a value that no rank would have written. */
    public static HintIOException malformed(String detail) {
        return new HintIOException(ErrorClass.GROUP_BROKEN, "malformed message: " + detail);
    }

    public boolean readBoolean() {
        byte value = array[take(1)];
        if (value != 0 && value != 1) {
            throw malformed(value + " is not a boolean");
        }
        return value == 1;
    }

    public int readInt() {
        int at = take(Integer.BYTES);
        return (array[at] & 0xff) | (array[at + 1] & 0xff) << 8 | (array[at + 2] & 0xff) << 16 | array[at + 3] << 24;
    }

    /** An int from {@code min} to {@code max}, both included. */
    public int readInt(int min, int max) {
        int value = readInt();
        if (value < min || value > max) {
            throw malformed(value + " is not between " + min + " and " + max);
        }
        return value;
    }

    public long readLong() {
        return Integer.toUnsignedLong(readInt()) | (long) readInt() << 32;
    }

    /** What {@link MessageWriter#reserveLongs} made room for, as a window on the message. */
    public LongBuffer readLongs() {
        int bytes = readCount(Long.BYTES) * Long.BYTES;
        return ByteBuffer.wrap(array, take(bytes), bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
    }

    /** The number of the items that follow, each of which takes at least {@code itemBytes}. */
    public int readCount(int itemBytes) {
        int count = readInt(0, Integer.MAX_VALUE);
        need((long) count * itemBytes);
        return count;
    }

    /** One of an enum's {@code values()}. */
    public <E extends Enum<E>> E readEnum(E[] values) {
        return values[readInt(0, values.length - 1)];
    }

    public String readString() {
        int length = readCount(1);
        return new String(array, take(length), length, StandardCharsets.UTF_8);
    }

    /** A window on the message, which ranks of one JVM share: do not write to it. */
    public ByteBuffer readBytes() {
        int length = readCount(1);
        return ByteBuffer.wrap(array, take(length), length).slice();
    }

    public <T> List<T> readList(Codec<T> codec) {
        List<T> values = new ArrayList<>();
        for (int left = readCount(1); left > 0; left--) {
            values.add(codec.read(this));
        }
        return values;
    }

    public Map<String, String> readMap() {
        Map<String, String> entries = new LinkedHashMap<>();
        for (int left = readCount(2 * Integer.BYTES); left > 0; left--) {
            entries.put(readString(), readString());
        }
        return entries;
    }

    /** Moves past some bytes, and returns where they start. */
    private int take(int count) {
        need(count);
        position += count;
        return position - count;
    }

    private void need(long count) {
        if (count > end - position) {
            throw malformed(count + " bytes are needed and " + (end - position) + " are left");
        }
    }
}
