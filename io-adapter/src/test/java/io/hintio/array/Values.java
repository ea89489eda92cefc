package io.hintio.array;

import io.hintio.internal.array.Encoding;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes Java arrays with the JDK's own conversions, as a model for hintio's. */
public final class Values {
    /** What an element holds that is not moved, in each of its bytes. */
    private static final byte UNTOUCHED = 1;

    private Values() {}

    public static <A> A empty(ElementType<A> type, ArrayPart part) {
        return decode(type, untouched(type, part));
    }

    /** The part of an array whose elements lie in {@code whole} in row-major order. */
    public static <A> A of(ElementType<A> type, ArrayPart part, byte[] whole, ByteOrder order) {
        return decode(type, bytesOf(type, part, whole).order(order));
    }

    static ByteBuffer bytesOf(ElementType<?> type, ArrayPart part, byte[] whole) {
        ByteBuffer picked = untouched(type, part);
        IntStream.range(0, part.length())
                .filter(element -> part.flatIndex(element) >= 0)
                .forEach(element -> picked.put(
                        element * type.bytes(), whole, (int) part.flatIndex(element) * type.bytes(), type.bytes()));
        return picked;
    }

    static ByteBuffer untouched(ElementType<?> type, ArrayPart part) {
        byte[] bytes = new byte[part.length() * type.bytes()];
        Arrays.fill(bytes, UNTOUCHED);
        return ByteBuffer.wrap(bytes);
    }

    /** Stored elements that each read back as they are. */
    public static byte[] random(ElementType<?> type, int elements, SplittableRandom random) {
        byte[] bytes = new byte[elements * type.bytes()];
        random.nextBytes(bytes);
        for (int i = 0; i < bytes.length; i++) {
            // No NaN, which equals nothing, and no boolean but 0 and 1.
            bytes[i] = (byte) (bytes[i] & (type.equals(ElementType.BOOLEAN) ? 1 : 0xBF));
        }
        return bytes;
    }

    /** Parts that together hold each element once: boxes, dealt blocks or shuffled lists, perhaps with ghost cells. */
    public static IntFunction<ArrayPart> decomposition(long[] shape, int ranks, SplittableRandom random) {
        int[] grid = ArrayPart.grid(ranks, shape.length);
        long[] blocks =
                random.longs(shape.length, 1, random.nextBoolean() ? 3 : 40).toArray();
        int dimension = random.nextInt(shape.length);
        List<long[]> positions = dealt(LongStream.of(shape).reduce(1, Math::multiplyExact), ranks, random);
        List<long[]> indices = dealt(shape[dimension], ranks, random);
        int ghosts = random.nextInt(3);
        IntFunction<ArrayPart> parts = switch (random.nextInt(5)) {
            case 0 -> rank -> ArrayPart.blockCyclic(shape, grid, blocks, rank);
            case 1 -> rank -> ArrayPart.indices(shape, positions.get(rank));
            case 2 -> rank -> ArrayPart.indices(shape, dimension, indices.get(rank));
            default -> rank -> ArrayPart.block(shape, grid, rank);
        };
        return rank -> parts.apply(rank).withGhosts(ghosts);
    }

    /** Each list also has a -1, for an element that is not moved. */
    private static List<long[]> dealt(long count, int ranks, SplittableRandom random) {
        int[] owners = random.ints(count, 0, ranks).toArray();
        long[] keys = random.longs(count + 1).toArray();
        return IntStream.range(0, ranks)
                .mapToObj(rank -> IntStream.range(-1, owners.length)
                        .filter(i -> i < 0 || owners[i] == rank)
                        .boxed()
                        .sorted((one, other) -> Long.compare(keys[one + 1], keys[other + 1]))
                        .mapToLong(i -> i)
                        .toArray())
                .toList();
    }

    private static <A> A decode(ElementType<A> type, ByteBuffer bytes) {
        Class<A> container = Encoding.of(type).numbers().container();
        int count = bytes.remaining() / Encoding.of(type).numbers().bytes();
        A values = container.cast(Array.newInstance(container.getComponentType(), count));
        for (int i = 0; i < count; i++) {
            Array.set(
                    values,
                    i,
                    switch (container.getComponentType().getName()) {
                        case "boolean" -> (Object) (bytes.get() != 0);
                        case "byte" -> (Object) bytes.get();
                        case "short" -> (Object) bytes.getShort();
                        case "char" -> (Object) bytes.getChar();
                        case "int" -> (Object) bytes.getInt();
                        case "long" -> (Object) bytes.getLong();
                        case "float" -> (Object) (type.bytes() == 2 ? half(bytes.getShort()) : bytes.getFloat());
                        default -> (Object) bytes.getDouble();
                    });
        }
        return values;
    }

    /** A finite one, by the standard's formula. */
    private static float half(short bits) {
        int exponent = (bits >> 10) & 31;
        float size = Math.scalb((float) ((bits & 1023) + (exponent == 0 ? 0 : 1024)), Math.max(exponent, 1) - 25);
        return bits < 0 ? -size : size;
    }
}
