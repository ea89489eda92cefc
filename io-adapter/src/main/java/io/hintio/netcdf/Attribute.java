package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.internal.array.Encoding;
import io.hintio.internal.array.Selection;
import io.hintio.internal.array.Values;
import io.hintio.internal.memory.Memory;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** The value of an attribute: a text, or some numbers of one type. It is immutable. Asking for another kind throws {@code ARG}. */
public final class Attribute {
    private static final Map<Class<?>, ElementType<?>> BOXED = Map.of(
            Byte.class, ElementType.BYTE,
            Short.class, ElementType.SHORT,
            Integer.class, ElementType.INT,
            Long.class, ElementType.LONG,
            Float.class, ElementType.FLOAT,
            Double.class, ElementType.DOUBLE);

    final StoredType storedType;

    /** As in the file, without padding. */
    final byte[] bytes;

    Attribute(StoredType storedType, byte[] bytes) {
        this.storedType = storedType;
        this.bytes = bytes;
    }

    static Attribute of(String text) {
        return new Attribute(StoredType.of(ElementType.TEXT), text.getBytes(UTF_8));
    }

    static Attribute of(Number number) {
        ElementType<?> type = BOXED.get(number.getClass());
        if (type == null) {
            throw invalid("an attribute cannot be a " + number.getClass().getSimpleName() + "; name its type");
        }
        return new Attribute(StoredType.of(type), StoredType.of(type).stored(number));
    }

    static <A> Attribute of(ElementType<A> type, A values) {
        StoredType stored = StoredType.of(type);
        int length = Array.getLength(values);
        if ((long) length * type.bytes() > Header.MAX_BYTES) {
            throw invalid("an attribute of " + length + " values exceeds the header's limit; store it as a variable");
        }
        byte[] bytes = new byte[length * type.bytes()];
        memory(type, values, length).copyTo(0, ByteBuffer.wrap(bytes), 0, bytes.length);
        return new Attribute(stored, bytes);
    }

    /** The type of the values, which for a text is {@link ElementType#TEXT}. */
    public ElementType<?> type() {
        return storedType.element();
    }

    /** The number of values, or of a text's bytes. */
    public int length() {
        return bytes.length / storedType.bytes();
    }

    /** The text, read as UTF-8, without the zero bytes that some programs end it with. */
    public String text() {
        require(isText(), "text");
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] == 0) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }

    /** The only value, whatever its type. An integer is a {@code Long}, or a {@code BigInteger} if it is too large. */
    public Number number() {
        require(!isText() && length() == 1, "one number");
        return storedType.number(bytes);
    }

    /** The values in a new array. The type must be the attribute's own. */
    public <A> A values(ElementType<A> type) {
        require(storedType.isStoredAs(type), "values of type " + type);
        Class<A> container = Encoding.of(type).numbers().container();
        A values = container.cast(Array.newInstance(container.getComponentType(), length()));
        memory(type, values, length()).copyFrom(0, ByteBuffer.wrap(bytes), 0, bytes.length);
        return values;
    }

    @Override
    public String toString() {
        if (isText()) {
            return text();
        }
        return length() == 1 ? number().toString() : type() + "[" + length() + "]";
    }

    private boolean isText() {
        return storedType.isStoredAs(ElementType.TEXT);
    }

    private void require(boolean holds, String wanted) {
        if (!holds) {
            throw invalid("the attribute holds " + type() + "[" + length() + "], not " + wanted);
        }
    }

    private static <A> Memory memory(ElementType<A> type, A values, int length) {
        Selection all = Selection.of(ArrayPart.whole(length));
        return new Values(Encoding.of(type), ByteOrder.BIG_ENDIAN, all, values, false)
                .rowMajor(0)
                .memory();
    }
}
