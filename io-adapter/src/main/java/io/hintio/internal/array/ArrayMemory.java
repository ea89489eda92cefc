package io.hintio.internal.array;

import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Presents a part of a local array as the bytes that it has in a file. The kernel cannot use such an array directly, so a
 * transfer converts it piece by piece into the pooled buffers that it uses anyway. A piece may begin and end inside a number.
 */
final class ArrayMemory<A> implements Memory {
    /** Below this, the buffer views of a bulk copy cost more than a loop. */
    private static final int MIN_BULK_NUMBERS = 16;

    private final Numbers<A> numbers;
    private final ByteOrder order;
    private final A values;
    private final Walk walk;
    private final int size;

    ArrayMemory(Numbers<A> numbers, ByteOrder order, A values, Walk walk) {
        this.numbers = numbers;
        this.order = order;
        this.values = values;
        this.walk = walk;
        this.size = numbers.bytes();
    }

    @Override
    public long length() {
        return (long) walk.count() * size;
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
            int number = (int) ((at + done) >> shift);
            int byteOfNumber = (int) (at + done) & (size - 1);
            int whole = byteOfNumber == 0 ? (length - done) >> shift : 0;
            if (whole == 0) {
                copyByte(walk.indexOf(number), byteOfNumber, buffer, index + done, toBuffer);
                done++;
            } else {
                int count = Math.min(whole, walk.runFrom(number));
                copyRun(walk.indexOf(number), count, buffer, index + done, toBuffer);
                done += count << shift;
            }
        }
    }

    private void copyRun(int first, int count, ByteBuffer buffer, int index, boolean toBuffer) {
        int step = walk.step();
        Numbers.BulkCopy<A> bulk = toBuffer ? numbers.toBuffer() : numbers.fromBuffer();
        if (bulk != null && step == 1 && count >= MIN_BULK_NUMBERS) {
            bulk.copy(values, first, count, buffer.slice(index, count * size).order(order));
        } else if (toBuffer) {
            for (int i = 0; i < count; i++) {
                long bits = numbers.getter().bits(values, first + i * step);
                Numbers.put(buffer, index + i * size, size, Numbers.reordered(bits, size, buffer, order));
            }
        } else {
            for (int i = 0; i < count; i++) {
                long bits = Numbers.get(buffer, index + i * size, size);
                numbers.setter().set(values, first + i * step, Numbers.reordered(bits, size, buffer, order));
            }
        }
    }

    /** Two threads may each have some bytes of one number. */
    private synchronized void copyByte(
            int arrayIndex, int byteOfNumber, ByteBuffer buffer, int index, boolean toBuffer) {
        int shift = Byte.SIZE * (order == ByteOrder.LITTLE_ENDIAN ? byteOfNumber : size - 1 - byteOfNumber);
        long bits = numbers.getter().bits(values, arrayIndex);
        if (toBuffer) {
            buffer.put(index, (byte) (bits >>> shift));
        } else {
            long others = bits & ~(0xFFL << shift);
            numbers.setter().set(values, arrayIndex, others | ((buffer.get(index) & 0xFFL) << shift));
        }
    }
}
