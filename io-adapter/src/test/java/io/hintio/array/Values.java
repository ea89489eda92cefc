package io.hintio.array;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.stream.IntStream;

/** Makes Java arrays with the JDK's own conversions, as a model for hintio's. */
final class Values {
    private Values() {}

    static <A> A empty(ElementType<A> type, ArrayPart part) {
        return decode(type, ByteBuffer.allocate(part.length() * type.bytes()));
    }

    /** The part of an array whose elements lie in {@code whole} in row-major order. */
    static <A> A of(ElementType<A> type, ArrayPart part, byte[] whole, ByteOrder order) {
        ByteBuffer picked = ByteBuffer.allocate(part.length() * type.bytes());
        IntStream.range(0, part.length())
                .forEach(element -> picked.put(whole, (int) part.flatIndex(element) * type.bytes(), type.bytes()));
        return decode(type, picked.flip().order(order));
    }

    @SuppressWarnings("unchecked")
    private static <A> A decode(ElementType<A> type, ByteBuffer bytes) {
        int count = bytes.remaining() / type.bytes();
        return (A)
                switch (type.toString()) {
                    case "byte" -> bytes.array();
                    case "short" ->
                        ShortBuffer.allocate(count).put(bytes.asShortBuffer()).array();
                    case "char" ->
                        CharBuffer.allocate(count).put(bytes.asCharBuffer()).array();
                    case "int" ->
                        IntBuffer.allocate(count).put(bytes.asIntBuffer()).array();
                    case "long" ->
                        LongBuffer.allocate(count).put(bytes.asLongBuffer()).array();
                    case "float" ->
                        FloatBuffer.allocate(count).put(bytes.asFloatBuffer()).array();
                    default ->
                        DoubleBuffer.allocate(count).put(bytes.asDoubleBuffer()).array();
                };
    }
}
