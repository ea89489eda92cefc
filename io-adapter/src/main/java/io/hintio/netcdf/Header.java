package io.hintio.netcdf;

import io.hintio.internal.array.Shapes;
import java.util.List;
import java.util.Map;

/**
 * What a file's header says.
 *
 * @param records the count of records, or {@link #UNCOUNTED}
 * @param recordBytes the distance from one record to the next
 */
record Header(
        Format format,
        long records,
        List<Dimension> dimensions,
        Map<String, Attribute> attributes,
        List<Entry> variables,
        long recordBytes) {
    /** A program that writes to a stream cannot go back to set the count, so the file's size gives it. */
    static final long UNCOUNTED = -1;

    static final int MAX_BYTES = 8 << 20;

    /** Dimensions, variables and attributes together. With {@link #MAX_BYTES} it bounds the heap that a header takes. */
    static final int MAX_NAMES = 100_000;

    static final int MAX_NAME_BYTES = 256;
    static final int RECORDS_AT = 4;
    static final int DIMENSIONS_TAG = 10;
    static final int VARIABLES_TAG = 11;
    static final int ATTRIBUTES_TAG = 12;
    static final String FILL_VALUE = "_FillValue";

    /** The record dimension has the length 0. */
    record Dimension(int id, String name, long length) {
        boolean isRecords() {
            return length == 0;
        }
    }

    /**
     * A variable. Its <em>slab</em> is all of it, or else its share of one record.
     *
     * @param begin the offset of its first slab
     */
    record Entry(
            int id,
            String name,
            StoredType type,
            List<Dimension> dimensions,
            Map<String, Attribute> attributes,
            long begin) {
        boolean hasRecords() {
            return !dimensions.isEmpty() && dimensions.get(0).isRecords();
        }

        long[] shape(long records) {
            return dimensions.stream()
                    .mapToLong(dimension -> dimension.isRecords() ? records : dimension.length())
                    .toArray();
        }

        long slabElements() {
            return Shapes.elements(shape(1));
        }

        /** It throws {@link ArithmeticException} if the size overflows. */
        long slabBytes() {
            return dimensions.stream()
                    .mapToLong(dimension -> Math.max(1, dimension.length()))
                    .reduce(type.bytes(), Math::multiplyExact);
        }

        long paddedBytes() {
            return aligned(slabBytes(), 4);
        }

        /** One element. As in netCDF's own library, an attribute of another type or length does not count. */
        byte[] fill() {
            Attribute own = attributes.get(FILL_VALUE);
            return own != null && own.storedType.equals(type) && own.length() == 1 ? own.bytes : type.defaultFill();
        }

        Entry at(long offset) {
            return new Entry(id, name, type, dimensions, attributes, offset);
        }
    }

    static Header of(
            Format format,
            long records,
            List<Dimension> dimensions,
            Map<String, Attribute> attributes,
            List<Entry> variables) {
        List<Entry> inRecords = variables.stream().filter(Entry::hasRecords).toList();
        // The format's one special case: a lone record variable is not padded.
        long recordBytes = inRecords.size() == 1
                ? inRecords.get(0).slabBytes()
                : inRecords.stream().mapToLong(Entry::paddedBytes).reduce(0, Math::addExact);
        return new Header(format, records, dimensions, attributes, variables, recordBytes);
    }

    static long aligned(long offset, long unit) {
        return Math.addExact(offset, Math.floorMod(-offset, unit));
    }

    /** The bytes between a variable's slab and whatever follows it. */
    long padding(Entry variable) {
        return variable.hasRecords() && recordBytes == variable.slabBytes()
                ? 0
                : variable.paddedBytes() - variable.slabBytes();
    }

    /** Where the last element ends in a file of so many records. It throws {@link ArithmeticException} on overflow. */
    long dataEnd(long count) {
        long lastRecord = Math.multiplyExact(Math.max(0, count - 1), recordBytes);
        return variables.stream()
                .filter(variable -> count > 0 || !variable.hasRecords())
                .mapToLong(variable -> Math.addExact(
                        Math.addExact(variable.begin(), variable.slabBytes()), variable.hasRecords() ? lastRecord : 0))
                .max()
                .orElse(0);
    }

    /** The most records that the format counts, and that end at a valid offset. */
    long maxRecords() {
        return Math.min(format.maxCount(), Long.MAX_VALUE / 2 / Math.max(1, recordBytes));
    }

    /** The records of a file of this size. */
    long recordsIn(long fileBytes) {
        if (records != UNCOUNTED) {
            return records;
        }
        return recordBytes == 0 || fileBytes < dataEnd(1) ? 0 : 1 + (fileBytes - dataEnd(1)) / recordBytes;
    }
}
