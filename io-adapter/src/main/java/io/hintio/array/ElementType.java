package io.hintio.array;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * One of Java's numeric types. Integers are stored in two's complement, and floating-point numbers in IEEE 754's
 * formats with every bit kept.
 *
 * @param <A> the Java array that holds such elements
 */
public final class ElementType<A> {
    /** NumPy's {@code int8}. */
    public static final ElementType<byte[]> BYTE = new ElementType<>(
            "byte",
            "i1",
            Byte.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (byte) bits,
            (array, from, count, buffer) -> buffer.put(array, from, count),
            (array, from, count, buffer) -> buffer.get(array, from, count));

    /** NumPy's {@code int16}. */
    public static final ElementType<short[]> SHORT = new ElementType<>(
            "short",
            "i2",
            Short.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (short) bits,
            (array, from, count, buffer) -> buffer.asShortBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asShortBuffer().get(array, from, count));

    /** NumPy's {@code uint16}. */
    public static final ElementType<char[]> CHAR = new ElementType<>(
            "char",
            "u2",
            Character.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (char) bits,
            (array, from, count, buffer) -> buffer.asCharBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asCharBuffer().get(array, from, count));

    /** NumPy's {@code int32}. */
    public static final ElementType<int[]> INT = new ElementType<>(
            "int",
            "i4",
            Integer.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = (int) bits,
            (array, from, count, buffer) -> buffer.asIntBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asIntBuffer().get(array, from, count));

    /** NumPy's {@code int64}. */
    public static final ElementType<long[]> LONG = new ElementType<>(
            "long",
            "i8",
            Long.BYTES,
            (array, index) -> array[index],
            (array, index, bits) -> array[index] = bits,
            (array, from, count, buffer) -> buffer.asLongBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asLongBuffer().get(array, from, count));

    /** NumPy's {@code float32}. */
    public static final ElementType<float[]> FLOAT = new ElementType<>(
            "float",
            "f4",
            Float.BYTES,
            (array, index) -> Float.floatToRawIntBits(array[index]),
            (array, index, bits) -> array[index] = Float.intBitsToFloat((int) bits),
            (array, from, count, buffer) -> buffer.asFloatBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asFloatBuffer().get(array, from, count));

    /** NumPy's {@code float64}. */
    public static final ElementType<double[]> DOUBLE = new ElementType<>(
            "double",
            "f8",
            Double.BYTES,
            (array, index) -> Double.doubleToRawLongBits(array[index]),
            (array, index, bits) -> array[index] = Double.longBitsToDouble(bits),
            (array, from, count, buffer) -> buffer.asDoubleBuffer().put(array, from, count),
            (array, from, count, buffer) -> buffer.asDoubleBuffer().get(array, from, count));

    static final List<ElementType<?>> ALL = List.of(BYTE, SHORT, CHAR, INT, LONG, FLOAT, DOUBLE);

    /** NumPy's code for the type, without a byte order. */
    final String code;

    final Getter<A> getter;
    final Setter<A> setter;
    final BulkCopy<A> toBuffer;
    final BulkCopy<A> fromBuffer;

    private final String name;
    private final int bytes;

    /** Gives an element's bits at the low end of a long. */
    interface Getter<A> {
        long bits(A array, int index);
    }

    interface Setter<A> {
        void set(A array, int index, long bits);
    }

    /** Copies between an array and a buffer's remaining bytes, in the buffer's byte order. */
    interface BulkCopy<A> {
        void copy(A array, int from, int count, ByteBuffer buffer);
    }

    private ElementType(
            String name,
            String code,
            int bytes,
            Getter<A> getter,
            Setter<A> setter,
            BulkCopy<A> toBuffer,
            BulkCopy<A> fromBuffer) {
        this.name = name;
        this.code = code;
        this.bytes = bytes;
        this.getter = getter;
        this.setter = setter;
        this.toBuffer = toBuffer;
        this.fromBuffer = fromBuffer;
    }

    /** The size of one element in bytes. */
    public int bytes() {
        return bytes;
    }

    /** The type's name in Java, such as {@code double}. */
    @Override
    public String toString() {
        return name;
    }
}
