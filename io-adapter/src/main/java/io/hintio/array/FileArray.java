package io.hintio.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.array.Encoding;
import io.hintio.internal.array.Piece;
import io.hintio.internal.array.Selection;
import io.hintio.internal.array.Shapes;
import io.hintio.internal.array.Values;
import io.hintio.internal.collective.Team;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * An n-dimensional array of numbers in an open file. Get one from {@link #at} for a plain file, or from {@link Npy} for
 * a NumPy file. It is immutable, and usable until the file is closed.
 *
 * <p>Each call moves one {@link ArrayPart} to or from a Java array, whose length must be exactly the part's {@linkplain
 * ArrayPart#length length}. The values are converted piece by piece in pooled buffers, so the Java array is never
 * copied whole. In its place a call takes a {@code ByteBuffer}, heap or direct, whose remaining bytes are the same
 * elements in the buffer's own byte order. The buffer's position does not move.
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
        return alone(true, part, values);
    }

    /** As {@link #write(ArrayPart, Object)}, from a buffer. */
    public Mono<Void> write(ArrayPart part, ByteBuffer values) {
        return alone(true, part, values);
    }

    /**
     * Reads this part of the array into {@code values}, and emits that same Java array. It is not collective: the other
     * ranks take no part. It fails with {@code END_OF_FILE} if the file ends before the part does.
     */
    public Mono<A> read(ArrayPart part, A values) {
        return alone(false, part, values).thenReturn(values);
    }

    /** As {@link #read(ArrayPart, Object)}, into a buffer. */
    public Mono<ByteBuffer> read(ArrayPart part, ByteBuffer values) {
        return alone(false, part, values).thenReturn(values);
    }

    /**
     * The collective form of {@link #write(ArrayPart, Object)}. Each rank gives its own part, which may be empty. Ranks
     * that differ in the array's offset, type, byte order or shape get {@code NOT_SAME}.
     */
    public Mono<Void> writeAll(ArrayPart part, A values) {
        return together(true, part, values);
    }

    /** As {@link #writeAll(ArrayPart, Object)}, from a buffer. */
    public Mono<Void> writeAll(ArrayPart part, ByteBuffer values) {
        return together(true, part, values);
    }

    /** The collective form of {@link #read(ArrayPart, Object)}, under the rules of a collective write. Parts may overlap. */
    public Mono<A> readAll(ArrayPart part, A values) {
        return together(false, part, values).thenReturn(values);
    }

    /** As {@link #readAll(ArrayPart, Object)}, into a buffer. */
    public Mono<ByteBuffer> readAll(ArrayPart part, ByteBuffer values) {
        return together(false, part, values).thenReturn(values);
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
    Values checked(boolean write, ArrayPart part, Object values) {
        if (!Arrays.equals(part.shape(), shape)) {
            throw invalid("the part belongs to the shape " + Arrays.toString(part.shape()) + ", but the array has "
                    + Arrays.toString(shape));
        }
        return new Values(Encoding.of(type), order, Selection.of(part), values, !write);
    }

    Mono<Void> together(boolean write, ArrayPart part, Object values) {
        return Mono.defer(() -> {
            Attempt attempt = new Attempt(write, part, values);
            return Team.of(file)
                    .together(
                            write,
                            " of " + this,
                            () -> attempt.piece().view(),
                            () -> attempt.piece().memory(),
                            count -> attempt.requireAll("readAll", count))
                    .then();
        });
    }

    private Mono<Void> alone(boolean write, ArrayPart part, Object values) {
        return Mono.defer(() -> {
            Attempt attempt = new Attempt(write, part, values);
            return Team.of(file)
                    .independently(
                            write,
                            () -> attempt.piece().view(),
                            () -> attempt.piece().memory())
                    .doOnNext(count -> attempt.requireAll("read", count))
                    .then();
        });
    }

    /** One subscription. It checks its arguments only inside the call, so that a refusal reaches all ranks. */
    private final class Attempt {
        private final boolean write;
        private final ArrayPart part;
        private final Object values;
        private @Nullable Piece piece;

        Attempt(boolean write, ArrayPart part, Object values) {
            this.write = write;
            this.part = part;
            this.values = values;
        }

        Piece piece() {
            if (piece == null) {
                Values checked = checked(write, part, values);
                piece = columnMajor ? checked.columnMajor(offset) : checked.rowMajor(offset);
            }
            return piece;
        }

        void requireAll(String operation, long count) {
            if (count < piece().view().size()) {
                String reason = "the file is too short for " + FileArray.this + ", which needs " + end() + " bytes";
                throw new HintIOException(ErrorClass.END_OF_FILE, reason).during(operation, file.path());
            }
        }
    }
}
