package io.hintio.array;

import static io.hintio.array.Shapes.invalid;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import io.hintio.internal.collective.Team;
import io.hintio.internal.memory.Memory;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Arrays;
import reactor.core.publisher.Mono;

/**
 * An n-dimensional array of numbers in an open file. Get one from {@link #at} for a plain file, or from {@link Npy} for
 * a NumPy file. It is immutable, and usable until the file is closed.
 *
 * <p>Each call moves one {@link ArrayPart} to or from a Java array, whose length must be exactly the part's {@linkplain
 * ArrayPart#length length}. The values are converted piece by piece in pooled buffers, so the Java array is never
 * copied whole.
 *
 * <p>The calls behave as {@link ParallelFile} describes: work starts at each subscription, and signals come on the
 * file's event loop. The Java array is lent like a buffer, so leave it alone until the signal or, after a cancel, until
 * {@link ParallelFile#settled} completes.
 *
 * @param <A> the Java array that holds its elements
 */
public final class FileArray<A> {
    private final ParallelFile file;
    private final long offset;
    private final ElementType<A> type;
    private final ByteOrder order;
    private final long[] shape;
    private final boolean columnMajor;

    FileArray(ParallelFile file, long offset, ElementType<A> type, ByteOrder order, long[] shape, boolean columnMajor) {
        if (offset < 0) {
            throw invalid("the offset is negative: " + offset);
        }
        this.file = file;
        this.offset = offset;
        this.type = type;
        this.order = order;
        this.shape = Shapes.checked(shape);
        this.columnMajor = columnMajor && shape.length > 1;
        Shapes.end(offset, this.shape, type.bytes());
    }

    /**
     * Describes an array whose elements lie in the file in row-major order, from {@code offset} on. This makes no call
     * to the storage.
     *
     * @param order the byte order of the elements in the file
     * @param shape the number of elements in each dimension
     * @throws HintIOException {@code ARG} if the offset or the shape is invalid
     */
    public static <A> FileArray<A> at(
            ParallelFile file, long offset, ElementType<A> type, ByteOrder order, long... shape) {
        return new FileArray<>(file, offset, type, order, shape, false);
    }

    /** The file offset of the first element. */
    public long offset() {
        return offset;
    }

    /** The type of the elements. */
    public ElementType<A> type() {
        return type;
    }

    /** The byte order of the elements in the file. */
    public ByteOrder order() {
        return order;
    }

    /** The number of elements in each dimension. */
    public long[] shape() {
        return shape.clone();
    }

    /** Writes the values as this part of the array. It is not collective: the other ranks take no part. */
    public Mono<Void> write(ArrayPart part, A values) {
        return Team.of(file)
                .independently(true, () -> view(part), () -> memory(part, values))
                .then();
    }

    /**
     * Reads this part of the array into {@code values}, and emits that same Java array. It is not collective: the other
     * ranks take no part. It fails with {@code END_OF_FILE} if the file ends before the part does.
     */
    public Mono<A> read(ArrayPart part, A values) {
        return Team.of(file)
                .independently(false, () -> view(part), () -> memory(part, values))
                .doOnNext(count -> requireAll("read", part, count))
                .thenReturn(values);
    }

    /**
     * The collective form of {@link #write}. Each rank gives its own part, which may be empty. Ranks that differ in the
     * array's offset, type, byte order or shape get {@code NOT_SAME}.
     */
    public Mono<Void> writeAll(ArrayPart part, A values) {
        return Team.of(file)
                .together(true, " of " + this, () -> view(part), () -> memory(part, values), count -> {})
                .then();
    }

    /** The collective form of {@link #read}, under the rules of {@link #writeAll}. Parts may overlap. */
    public Mono<A> readAll(ArrayPart part, A values) {
        return Team.of(file)
                .together(
                        false,
                        " of " + this,
                        () -> view(part),
                        () -> memory(part, values),
                        count -> requireAll("readAll", part, count))
                .thenReturn(values);
    }

    @Override
    public String toString() {
        return type + Arrays.toString(shape) + " (" + order + (columnMajor ? ", column-major" : "") + ") at " + offset;
    }

    /** The file offset after the last element. */
    long end() {
        return Shapes.end(offset, shape, type.bytes());
    }

    /** Refuses a part of another array, and values that are not as many as the part has. */
    void check(ArrayPart part, A values) {
        if (!Arrays.equals(part.shape(), shape)) {
            throw invalid("the part belongs to the shape " + Arrays.toString(part.shape()) + ", but the array has "
                    + Arrays.toString(shape));
        }
        if (Array.getLength(values) != part.length()) {
            throw invalid("the part has " + part.length() + " elements, but the " + type + "[] has "
                    + Array.getLength(values));
        }
    }

    private View view(ArrayPart part) {
        return (columnMajor ? part.transposed() : part).view(type.bytes()).displacedBy(offset);
    }

    private Memory memory(ArrayPart part, A values) {
        check(part, values);
        return new ArrayMemory<>(type, order, values, columnMajor ? part.counts() : null);
    }

    private void requireAll(String operation, ArrayPart part, long count) {
        if (count < (long) part.length() * type.bytes()) {
            throw new HintIOException(
                            ErrorClass.END_OF_FILE,
                            "the file is too short for " + this + ", which needs " + end() + " bytes")
                    .during(operation, file.path());
        }
    }
}
