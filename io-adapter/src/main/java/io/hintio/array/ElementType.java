package io.hintio.array;

import io.hintio.internal.array.Encoded;
import io.hintio.internal.array.Encoding;
import io.hintio.internal.array.Numbers;
import java.util.List;

/**
 * The type of an array's elements. Integers are stored in two's complement, and floating-point numbers in IEEE 754's
 * formats with every bit kept. An unsigned number has its bits in Java's signed type of the same size, from which methods
 * such as {@link Integer#toUnsignedLong} give its value.
 *
 * @param <A> the Java array that holds such elements
 */
public final class ElementType<A> extends Encoded<A> {
    /** NumPy's {@code int8}. */
    public static final ElementType<byte[]> BYTE = new ElementType<>("byte", "i1", Numbers.BYTES, 1);

    /** NumPy's {@code int16}. */
    public static final ElementType<short[]> SHORT = new ElementType<>("short", "i2", Numbers.SHORTS, 1);

    /** NumPy's {@code uint16}, in Java's one unsigned type. For netCDF's {@code char}, see {@link #TEXT}. */
    public static final ElementType<char[]> CHAR = new ElementType<>("char", "u2", Numbers.CHARS, 1);

    /** NumPy's {@code int32}. */
    public static final ElementType<int[]> INT = new ElementType<>("int", "i4", Numbers.INTS, 1);

    /** NumPy's {@code int64}. */
    public static final ElementType<long[]> LONG = new ElementType<>("long", "i8", Numbers.LONGS, 1);

    /** NumPy's {@code float32}. */
    public static final ElementType<float[]> FLOAT = new ElementType<>("float", "f4", Numbers.FLOATS, 1);

    /** NumPy's {@code float64}. */
    public static final ElementType<double[]> DOUBLE = new ElementType<>("double", "f8", Numbers.DOUBLES, 1);

    /** NumPy's {@code uint8}. */
    public static final ElementType<byte[]> UNSIGNED_BYTE = new ElementType<>("unsigned byte", "u1", Numbers.BYTES, 1);

    /** NumPy's {@code uint16}. It is stored as {@link #CHAR} is, so each reads the other's files. */
    public static final ElementType<short[]> UNSIGNED_SHORT =
            new ElementType<>("unsigned short", "u2", Numbers.SHORTS, 1);

    /** NumPy's {@code uint32}. */
    public static final ElementType<int[]> UNSIGNED_INT = new ElementType<>("unsigned int", "u4", Numbers.INTS, 1);

    /** NumPy's {@code uint64}. */
    public static final ElementType<long[]> UNSIGNED_LONG = new ElementType<>("unsigned long", "u8", Numbers.LONGS, 1);

    /** NumPy's {@code bool}: one byte, which is true unless it is 0. */
    public static final ElementType<boolean[]> BOOLEAN = new ElementType<>("boolean", "b1", Numbers.BOOLEANS, 1);

    /** NumPy's {@code float16}. Reading is exact, and writing rounds to the nearest half float. */
    public static final ElementType<float[]> HALF_FLOAT = new ElementType<>("half float", "f2", Numbers.HALVES, 1);

    /** NumPy's {@code complex64}. An element takes two places in the Java array: its real and its imaginary part. */
    public static final ElementType<float[]> COMPLEX_FLOAT =
            new ElementType<>("complex float", "c8", Numbers.FLOATS, 2);

    /** NumPy's {@code complex128}, held as {@link #COMPLEX_FLOAT} is. */
    public static final ElementType<double[]> COMPLEX_DOUBLE =
            new ElementType<>("complex double", "c16", Numbers.DOUBLES, 2);

    /** One byte of text: NumPy's {@code S1}, and netCDF's {@code char}. */
    public static final ElementType<byte[]> TEXT = new ElementType<>("text", "S1", Numbers.BYTES, 1);

    static final List<ElementType<?>> ALL = List.of(
            BYTE,
            SHORT,
            CHAR,
            INT,
            LONG,
            FLOAT,
            DOUBLE,
            UNSIGNED_BYTE,
            UNSIGNED_SHORT,
            UNSIGNED_INT,
            UNSIGNED_LONG,
            BOOLEAN,
            HALF_FLOAT,
            COMPLEX_FLOAT,
            COMPLEX_DOUBLE,
            TEXT);

    private ElementType(String name, String code, Numbers<A> numbers, int parts) {
        super(new Encoding<>(name, code, numbers, parts));
    }

    /** The size of one element in a file, in bytes. */
    public int bytes() {
        return Encoding.of(this).bytes();
    }

    /** The type's name, such as {@code double} or {@code unsigned int}. */
    @Override
    public String toString() {
        return Encoding.of(this).name();
    }

    /** NumPy's code for the type, without a byte order. */
    String code() {
        return Encoding.of(this).code();
    }
}
