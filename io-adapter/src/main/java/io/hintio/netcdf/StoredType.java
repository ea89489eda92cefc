package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.array.ElementType;
import io.hintio.internal.array.Encoding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One of netCDF's types.
 *
 * @param tag its number in a header
 * @param fillBits its default fill value
 */
record StoredType(int tag, ElementType<?> element, long fillBits) {
    private static final int LAST_CLASSIC_TAG = 6;

    private static final List<StoredType> ALL = List.of(
            new StoredType(1, ElementType.BYTE, -127),
            new StoredType(2, ElementType.TEXT, 0),
            new StoredType(3, ElementType.SHORT, -32_767),
            new StoredType(4, ElementType.INT, -2_147_483_647),
            new StoredType(5, ElementType.FLOAT, 0x7CF0_0000),
            new StoredType(6, ElementType.DOUBLE, 0x479E_0000_0000_0000L),
            new StoredType(7, ElementType.UNSIGNED_BYTE, -1),
            new StoredType(8, ElementType.UNSIGNED_SHORT, -1),
            new StoredType(9, ElementType.UNSIGNED_INT, -1),
            new StoredType(10, ElementType.LONG, Long.MIN_VALUE + 2),
            new StoredType(11, ElementType.UNSIGNED_LONG, -2));

    static Optional<StoredType> tagged(int tag, Format format) {
        return ALL.stream().filter(type -> type.tag == tag && type.isIn(format)).findFirst();
    }

    static StoredType of(ElementType<?> element) {
        return ALL.stream()
                .filter(type -> type.isStoredAs(element))
                .findFirst()
                .orElseThrow(
                        () -> invalid(
                                "netCDF has no type for " + element
                                        + "; store booleans as bytes, half floats as floats, and complex numbers along a last dimension of 2"));
    }

    boolean isStoredAs(ElementType<?> other) {
        return Encoding.of(element).code().equals(Encoding.of(other).code());
    }

    boolean isIn(Format format) {
        return format == Format.CDF5 || tag <= LAST_CLASSIC_TAG;
    }

    int bytes() {
        return element.bytes();
    }

    byte[] defaultFill() {
        return stored(fillBits);
    }

    /** A number in this type. A floating-point type rounds it, and an integer type refuses one that it cannot hold. */
    byte[] stored(Number number) {
        if (element.equals(ElementType.FLOAT)) {
            return stored(Float.floatToRawIntBits(number.floatValue()));
        }
        if (element.equals(ElementType.DOUBLE)) {
            return stored(Double.doubleToRawLongBits(number.doubleValue()));
        }
        byte[] bytes = stored(number.longValue());
        if (!Double.isFinite(number.doubleValue())
                || new BigDecimal(number.toString())
                                .compareTo(new BigDecimal(number(bytes).toString()))
                        != 0) {
            throw invalid("the type " + element + " cannot hold " + number);
        }
        return bytes;
    }

    /** The first of these stored values. */
    Number number(byte[] stored) {
        if (element.equals(ElementType.FLOAT)) {
            return ByteBuffer.wrap(stored).getFloat();
        }
        if (element.equals(ElementType.DOUBLE)) {
            return ByteBuffer.wrap(stored).getDouble();
        }
        byte[] first = Arrays.copyOf(stored, bytes());
        BigInteger value =
                Encoding.of(element).code().startsWith("i") ? new BigInteger(first) : new BigInteger(1, first);
        return value.bitLength() < Long.SIZE ? (Number) value.longValue() : value;
    }

    private byte[] stored(long bits) {
        byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(bits).array();
        return Arrays.copyOfRange(all, Long.BYTES - bytes(), Long.BYTES);
    }
}
