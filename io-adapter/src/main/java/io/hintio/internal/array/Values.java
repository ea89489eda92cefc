package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.View;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A caller's Java array or buffer, checked against the part that it holds and the type of the elements. */
public final class Values {
    private final Encoding<?> encoding;
    private final ByteOrder fileOrder;
    private final Selection part;
    private final Object container;

    /** {@code filled} says whether the values are read into. */
    public Values(Encoding<?> encoding, ByteOrder fileOrder, Selection part, Object container, boolean filled) {
        this.encoding = encoding;
        this.fileOrder = fileOrder;
        this.part = part;
        this.container = container instanceof ByteBuffer buffer ? checked(buffer, filled) : checkedArray(container);
    }

    /** The part, in a row-major array that starts at {@code offset}. */
    public Piece rowMajor(long offset) {
        return at(part.view(elementBytes()).displacedBy(offset));
    }

    public Piece columnMajor(long offset) {
        Piece piece = part.columnMajor(this);
        return new Piece(piece.view().displacedBy(offset), piece.memory());
    }

    /** The part, in row-major order at the bytes of this view. */
    public Piece at(View view) {
        return new Piece(view, memory(part.walk(parts())));
    }

    int elementBytes() {
        return encoding.bytes();
    }

    int parts() {
        return encoding.parts();
    }

    Memory memory(Walk walk) {
        int size = encoding.numbers().bytes();
        if (!(container instanceof ByteBuffer buffer)) {
            return memory(encoding.numbers(), walk);
        }
        boolean asStored = walk.count() > 0 && walk.isStraight() && (size == 1 || buffer.order() == fileOrder);
        return asStored
                ? BufferMemory.own(buffer.slice(walk.indexOf(0) * size, walk.count() * size))
                : memory(Numbers.inBuffer(size), walk);
    }

    private <A> Memory memory(Numbers<A> numbers, Walk walk) {
        return new ArrayMemory<>(numbers, fileOrder, numbers.container().cast(container), walk);
    }

    private ByteBuffer checked(ByteBuffer buffer, boolean filled) {
        long needed = (long) part.length() * elementBytes();
        if (buffer.remaining() != needed) {
            throw invalid("the part has " + part.length() + " elements in " + needed + " bytes, but the buffer has "
                    + buffer.remaining());
        }
        if (filled && buffer.isReadOnly()) {
            throw invalid("the buffer to read into is read-only");
        }
        return buffer.slice().order(buffer.order());
    }

    private Object checkedArray(Object array) {
        String wanted = encoding.numbers().container().getSimpleName();
        if (!encoding.numbers().container().isInstance(array)) {
            throw invalid("elements of type " + encoding.name() + " need a " + wanted + " or a ByteBuffer, not a "
                    + array.getClass().getSimpleName());
        }
        if (Array.getLength(array) != (long) part.length() * parts()) {
            throw invalid("the part has " + part.length() + " elements" + (parts() > 1 ? " of two numbers each" : "")
                    + ", but the " + wanted + " has " + Array.getLength(array));
        }
        return array;
    }
}
