package io.hintio.group.internal;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * A list of one value for each rank. It decodes a value only when that is asked for, since a rank often reads just a
 * few of many. The encoding is the number of values, then the end offset of each, then the values.
 */
final class Gathered<T> extends AbstractList<T> implements RandomAccess {
    private final ByteBuffer table;
    private final Codec<T> codec;

    Gathered(ByteBuffer table, int ranks, Codec<T> codec) {
        if (count(table) != ranks) {
            throw MessageReader.malformed(count(table) + " values were gathered from " + ranks + " ranks");
        }
        this.table = table;
        this.codec = codec;
    }

    static ByteBuffer single(ByteBuffer value) {
        return ByteBuffer.allocate(2 * Integer.BYTES + value.remaining())
                .putInt(1)
                .putInt(value.remaining())
                .put(value.duplicate())
                .flip();
    }

    static ByteBuffer concat(ByteBuffer lower, ByteBuffer upper) {
        int lowerCount = count(lower);
        int upperCount = count(upper);
        ByteBuffer lowerValues = values(lower);
        ByteBuffer both = ByteBuffer.allocate(lower.remaining() + upper.remaining() - Integer.BYTES)
                .putInt(lowerCount + upperCount)
                .put(lower.slice(Integer.BYTES, lowerCount * Integer.BYTES));
        for (int i = 0; i < upperCount; i++) {
            both.putInt(lowerValues.remaining() + end(upper, i));
        }
        return both.put(lowerValues).put(values(upper)).flip();
    }

    @Override
    public T get(int rank) {
        Objects.checkIndex(rank, size());
        ByteBuffer values = values(table);
        int start = rank == 0 ? 0 : end(table, rank - 1);
        int end = end(table, rank);
        if (start < 0 || end < start || end > values.remaining()) {
            throw MessageReader.malformed("the value of rank " + rank + " lies outside it");
        }
        return MessageReader.decode(values.slice(start, end - start), codec);
    }

    @Override
    public int size() {
        return count(table);
    }

    private static int count(ByteBuffer table) {
        int count = table.remaining() < Integer.BYTES ? 0 : table.getInt(0);
        if (count < 1 || count >= table.remaining() / Integer.BYTES) {
            throw MessageReader.malformed("it cannot hold " + count + " values");
        }
        return count;
    }

    private static int end(ByteBuffer table, int index) {
        return table.getInt((index + 1) * Integer.BYTES);
    }

    private static ByteBuffer values(ByteBuffer table) {
        int start = (count(table) + 1) * Integer.BYTES;
        return table.slice(start, table.remaining() - start);
    }
}
