package io.hintio.array;

import io.hintio.internal.memory.Memory;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Presents a Java array as the bytes that it has in a file. The kernel cannot use such an array directly, so a transfer
 * converts it piece by piece into the pooled buffers that it uses anyway. A piece may begin and end inside an element.
 */
final class ArrayMemory<A> implements Memory {
    /** Below this, the buffer views of a bulk copy cost more than a loop. */
    private static final int MIN_BULK_ELEMENTS = 16;

    private final ElementType<A> type;
    private final ByteOrder order;
    private final A values;
    private final int size;
    private final int elements;

    /** If the file is in column-major order, the part's number of elements in each dimension; otherwise null. */
    private final long @Nullable [] transposedCounts;

    ArrayMemory(ElementType<A> type, ByteOrder order, A values, long @Nullable [] transposedCounts) {
        this.type = type;
        this.order = order;
        this.values = values;
        this.size = type.bytes();
        this.elements = Array.getLength(values);
        this.transposedCounts = transposedCounts;
    }

    @Override
    public long length() {
        return (long) elements * size;
    }

    @Override
    public @Nullable ByteBuffer window(long at, int maxLength) {
        return null;
    }

    @Override
    public void copyTo(long at, ByteBuffer target, int index, int length) {
        copy(at, target, index, length, true);
    }

    @Override
    public void copyFrom(long at, ByteBuffer source, int index, int length) {
        copy(at, source, index, length, false);
    }

    private void copy(long at, ByteBuffer buffer, int index, int length, boolean toBuffer) {
        int shift = Integer.numberOfTrailingZeros(size);
        for (int done = 0; done < length; ) {
            int element = (int) ((at + done) >> shift);
            int byteOfElement = (int) (at + done) & (size - 1);
            int whole = byteOfElement == 0 ? (length - done) >> shift : 0;
            if (whole == 0) {
                copyByte(indexOf(element), byteOfElement, buffer, index + done, toBuffer);
                done++;
            } else {
                done += copyRun(element, whole, buffer, index + done, toBuffer) << shift;
            }
        }
    }

    /**
     * Copies up to {@code wanted} elements that are consecutive in the file, for as long as they lie at a constant
     * stride in the array. Returns how many it copied.
     */
    private int copyRun(int element, int wanted, ByteBuffer buffer, int index, boolean toBuffer) {
        int count = wanted;
        int step = 1;
        if (transposedCounts != null) {
            int rows = (int) transposedCounts[0];
            count = Math.min(wanted, rows - element % rows);
            step = elements / rows;
        }
        int first = indexOf(element);
        if (step == 1 && count >= MIN_BULK_ELEMENTS) {
            ByteBuffer bytes = buffer.slice(index, count * size).order(order);
            (toBuffer ? type.toBuffer : type.fromBuffer).copy(values, first, count, bytes);
        } else if (toBuffer) {
            for (int i = 0; i < count; i++) {
                put(buffer, index + i * size, reordered(type.getter.bits(values, first + i * step), buffer));
            }
        } else {
            for (int i = 0; i < count; i++) {
                type.setter.set(values, first + i * step, reordered(get(buffer, index + i * size), buffer));
            }
        }
        return count;
    }

    private void copyByte(int arrayIndex, int byteOfElement, ByteBuffer buffer, int index, boolean toBuffer) {
        int shift = Byte.SIZE * (order == ByteOrder.LITTLE_ENDIAN ? byteOfElement : size - 1 - byteOfElement);
        long bits = type.getter.bits(values, arrayIndex);
        if (toBuffer) {
            buffer.put(index, (byte) (bits >>> shift));
        } else {
            type.setter.set(values, arrayIndex, (bits & ~(0xFFL << shift)) | ((buffer.get(index) & 0xFFL) << shift));
        }
    }

    /** Where the array has the element that is number {@code element} in the file's order. */
    private int indexOf(int element) {
        if (transposedCounts == null) {
            return element;
        }
        long rest = element;
        long index = 0;
        for (long count : transposedCounts) {
            index = index * count + rest % count;
            rest /= count;
        }
        return (int) index;
    }

    private long reordered(long bits, ByteBuffer buffer) {
        return buffer.order() == order ? bits : Long.reverseBytes(bits) >>> (Long.SIZE - Byte.SIZE * size);
    }

    private void put(ByteBuffer buffer, int index, long bits) {
        switch (size) {
            case Long.BYTES -> buffer.putLong(index, bits);
            case Integer.BYTES -> buffer.putInt(index, (int) bits);
            case Short.BYTES -> buffer.putShort(index, (short) bits);
            default -> buffer.put(index, (byte) bits);
        }
    }

    private long get(ByteBuffer buffer, int index) {
        return switch (size) {
            case Long.BYTES -> buffer.getLong(index);
            case Integer.BYTES -> buffer.getInt(index);
            case Short.BYTES -> buffer.getShort(index);
            default -> buffer.get(index);
        };
    }
}
