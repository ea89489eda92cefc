package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.netcdf.Header.Dimension;
import io.hintio.netcdf.Header.Entry;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * A variable of a {@link NetCdf} file, or some of its records. It makes no call to the storage: {@link #from} and {@link
 * #into} only say what a call of the file shall move.
 */
public final class Variable {
    /** In place of a count of records: as many as the file or the part has. */
    private static final long ALL = -1;

    /** In place of a count of records: one, without the record dimension. */
    private static final long ONE = -2;

    final Entry entry;
    final long firstRecord;
    private final long count;
    private final LongSupplier recordsInFile;

    /** A part of a variable, and the values to write there. */
    public static final class Source {
        final Slice slice;

        private Source(Slice slice) {
            this.slice = slice;
        }
    }

    /** A part of a variable, and the memory to read it into. */
    public static final class Target {
        final Slice slice;

        private Target(Slice slice) {
            this.slice = slice;
        }
    }

    Variable(Entry entry, LongSupplier recordsInFile) {
        this(entry, recordsInFile, 0, ALL);
    }

    private Variable(Entry entry, LongSupplier recordsInFile, long firstRecord, long count) {
        this.entry = entry;
        this.recordsInFile = recordsInFile;
        this.firstRecord = firstRecord;
        this.count = count;
    }

    /** Its name in the file. */
    public String name() {
        return entry.name();
    }

    /** The type of its elements. */
    public ElementType<?> type() {
        return entry.type().element();
    }

    /** The names of its dimensions, the slowest first. */
    public List<String> dimensions() {
        return entry.dimensions().stream()
                .skip(count == ONE ? 1 : 0)
                .map(Dimension::name)
                .toList();
    }

    /** The number of elements in each dimension. For the record dimension that is {@link NetCdf#records}, unless some were chosen. */
    public long[] shape() {
        long[] shape = entry.shape(count == ALL ? recordsInFile.getAsLong() : count);
        return count == ONE ? Arrays.copyOfRange(shape, 1, shape.length) : shape;
    }

    /** Whether the variable's first dimension in the file is the record dimension. */
    public boolean hasRecords() {
        return entry.hasRecords();
    }

    /** Its attributes by name, in the file's order. */
    public Map<String, Attribute> attributes() {
        return Collections.unmodifiableMap(entry.attributes());
    }

    /** The value of elements that nobody wrote: its attribute {@code _FillValue}, or else netCDF's default for the type. */
    public Attribute fillValue() {
        return new Attribute(entry.type(), entry.fill());
    }

    /** The file offset of the whole variable's first element. */
    public long offset() {
        return entry.begin();
    }

    /**
     * One record, counted from the file's first, as a variable without the record dimension. Writing to a record beyond
     * the last makes the file longer. It throws {@code ARG} if the variable has no records.
     */
    public Variable record(long index) {
        return chosen(index, 1, ONE);
    }

    /** As {@link #record}, for {@code count} records from {@code first} on. The result keeps the record dimension. */
    public Variable records(long first, long count) {
        return chosen(first, count, count);
    }

    /**
     * Says that {@link NetCdf#writeAll} shall write these values to this part, whose shape must be the variable's. If no
     * records were chosen, the part's shape may have any number of them.
     *
     * @param values the Java array of the variable's {@link #type} that holds the part, or a {@code ByteBuffer} as {@link
     *     io.hintio.array.FileArray} describes. It is lent until that call ends.
     */
    public Source from(ArrayPart part, Object values) {
        return new Source(new Slice(this, part, values, true));
    }

    /** Says that {@link NetCdf#readAll} shall read this part into {@code values}, under the rules of {@link #from}. */
    public Target into(ArrayPart part, Object values) {
        return new Target(new Slice(this, part, values, false));
    }

    @Override
    public String toString() {
        return type() + " " + name() + Arrays.toString(shape());
    }

    /** Whether the first dimension of a part counts records. */
    boolean spansRecords() {
        return hasRecords() && count != ONE;
    }

    /** The number of records in a part of this shape. It throws {@code ARG} if the shape is not this variable's. */
    long recordsOf(long[] partShape) {
        long[] own = shape();
        if (spansRecords() && count == ALL && partShape.length > 0) {
            own[0] = partShape[0];
        }
        if (!Arrays.equals(own, partShape)) {
            throw invalid("the part belongs to the shape " + Arrays.toString(partShape) + ", but the variable has "
                    + Arrays.toString(shape())
                    + (spansRecords() && count == ALL ? "; choose one record with record()" : ""));
        }
        return spansRecords() ? own[0] : 1;
    }

    private Variable chosen(long first, long records, long newCount) {
        if (!hasRecords()) {
            throw invalid("the variable " + name() + " has no record dimension");
        }
        if (first < 0 || records < 0 || first > Long.MAX_VALUE - records) {
            throw invalid("there cannot be " + records + " records from number " + first + " on");
        }
        return new Variable(entry, recordsInFile, first, newCount);
    }
}
