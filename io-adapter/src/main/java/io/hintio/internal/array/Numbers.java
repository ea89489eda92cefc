package io.hintio.internal.array;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * How the numbers of one kind of container turn into stored bits and back.
 *
 * @param bytes the stored size of one number
 * @param toBuffer null if the container does not hold the stored bits themselves, as is {@code fromBuffer}
 */
public record Numbers<A>(
        Class<A> container,
        int bytes,
        Getter<A> getter,
        Setter<A> setter,
        @Nullable BulkCopy<A> toBuffer,
        @Nullable BulkCopy<A> fromBuffer) {
    public static final Numbers<byte[]> BYTES = new Numbers<>(
            byte[].class,
            Byte.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (byte) bits,
            (array, from, count, buffer) -> buffer.put(array, from, count),
            (array, from, count, buffer) -> buffer.get(array, from, count));

    public static final Numbers<short[]> SHORTS = new Numbers<>(
            short[].class,
            Short.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (short) bits,
            (array, from, count, buffer) -> buffer.asShortBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asShortBuffer().get(array, from, count));

    public static final Numbers<char[]> CHARS = new Numbers<>(
            char[].class,
            Character.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (char) bits,
            (array, from, count, buffer) -> buffer.asCharBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asCharBuffer().get(array, from, count));

    public static final Numbers<int[]> INTS = new Numbers<>(
            int[].class,
            Integer.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (int) bits,
            (array, from, count, buffer) -> buffer.asIntBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asIntBuffer().get(array, from, count));

    public static final Numbers<long[]> LONGS = new Numbers<>(
            long[].class,
            Long.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = bits,
            (array, from, count, buffer) -> buffer.asLongBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asLongBuffer().get(array, from, count));

    public static final Numbers<float[]> FLOATS = new Numbers<>(
            float[].class,
            Float.BYTES,
            (array, index) -> Float.floatToRawIntBits(array[index]),
            (array, index, bits) -> array[index] = Float.intBitsToFloat((int) bits),
            (array, from, count, buffer) -> buffer.asFloatBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asFloatBuffer().get(array, from, count));

    public static final Numbers<double[]> DOUBLES = new Numbers<>(
            double[].class,
            Double.BYTES,
            (array, index) -> Double.doubleToRawLongBits(array[index]),
            (array, index, bits) -> array[index] = Double.longBitsToDouble(bits),
            (array, from, count, buffer) -> buffer.asDoubleBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asDoubleBuffer().get(array, from, count));

    public static final Numbers<boolean[]> BOOLEANS = new Numbers<>(
            boolean[].class,
            1,
            (array, index) -> array[index] ? 1 : 0,
            (array, index, bits) -> array[index] = (byte) bits != 0,
            null,
            null);

    public static final Numbers<float[]> HALVES = new Numbers<>(
            float[].class,
            Short.BYTES,
            (array, index) -> HalfFloats.bitsOf(array[index]),
            (array, index, bits) -> array[index] = HalfFloats.valueOf((int) bits),
            null,
            null);

    /** Gives a number's bits at the low end of a long. */
    public interface Getter<A> {
        long bits(A array, int index);
    }

    /** Takes a number's bits from the low end of a long. */
    public interface Setter<A> {
        void set(A array, int index, long bits);
    }

    /** Copies between a container and a buffer's remaining bytes, in the buffer's byte order. */
    public interface BulkCopy<A> {
        void copy(A array, int from, int count, ByteBuffer buffer);
    }

    /** Numbers of this size in a buffer, in that buffer's byte order. */
    static Numbers<ByteBuffer> inBuffer(int bytes) {
        return new Numbers<>(
                ByteBuffer.class,
                bytes,
                (own, index) -> get(own, index * bytes, bytes),
                (own, index, bits) -> put(own, index * bytes, bytes, bits),
                (own, from, count, buffer) -> copy(slice(own, from * bytes, count * bytes), buffer, bytes),
                (own, from, count, buffer) -> copy(buffer, slice(own, from * bytes, count * bytes), bytes));
    }

    /** Bits that were read or will be written through the buffer, as they are in another byte order. */
    static long reordered(long bits, int bytes, ByteBuffer buffer, ByteOrder order) {
        return buffer.order() == order ? bits : Long.reverseBytes(bits) >>> (Long.SIZE - Byte.SIZE * bytes);
    }

    static void put(ByteBuffer buffer, int index, int bytes, long bits) {
        switch (bytes) {
            case Long.BYTES -> buffer.putLong(index, bits);
            case Integer.BYTES -> buffer.putInt(index, (int) bits);
            case Short.BYTES -> buffer.putShort(index, (short) bits);
            default -> buffer.put(index, (byte) bits);
        }
    }

    static long get(ByteBuffer buffer, int index, int bytes) {
        return switch (bytes) {
            case Long.BYTES -> buffer.getLong(index);
            case Integer.BYTES -> buffer.getInt(index);
            case Short.BYTES -> buffer.getShort(index);
            default -> buffer.get(index);
        };
    }

    private static ByteBuffer slice(ByteBuffer buffer, int index, int length) {
        return buffer.slice(index, length).order(buffer.order());
    }

    private static void copy(ByteBuffer source, ByteBuffer target, int bytes) {
        switch (bytes) {
            case Long.BYTES -> target.asLongBuffer().put(source.asLongBuffer());
            case Integer.BYTES -> target.asIntBuffer().put(source.asIntBuffer());
            case Short.BYTES -> target.asShortBuffer().put(source.asShortBuffer());
            default -> target.put(source);
        }
    }
}
