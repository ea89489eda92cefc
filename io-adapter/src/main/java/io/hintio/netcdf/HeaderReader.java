package io.hintio.netcdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.array.Shapes;
import io.hintio.netcdf.Header.Dimension;
import io.hintio.netcdf.Header.Entry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Decodes a header: {@code CDF} and a version, the count of records, and the lists of dimensions, attributes and
 * variables. Numbers are big-endian, and everything is padded to four bytes. No count is believed before it has been
 * compared with the limits and with the bytes that are there.
 */
final class HeaderReader {
    private static final String HDF5_MAGIC = "\u0089HDF\r\n\u001a\n";
    private static final String HDF4_MAGIC = "\u000e\u0003\u0013\u0001";

    /** HDF5 lets a block of the user's come first, of this size or of twice, four times and so on as much. */
    private static final int SMALLEST_USER_BLOCK = 512;

    private final ByteBuffer bytes;
    private final Format format;
    private int names;

    private HeaderReader(ByteBuffer bytes) {
        this.bytes = bytes;
        this.format = format();
    }

    /**
     * Reads the header from the start of a file, and moves the buffer's position to the header's end. It throws
     * {@code END_OF_FILE} if it needs more bytes than the buffer has.
     */
    static Header decode(ByteBuffer fileStart) {
        try {
            return new HeaderReader(fileStart).header();
        } catch (ArithmeticException overflow) {
            throw new HintIOException(
                    ErrorClass.BAD_FILE,
                    "the netCDF header is damaged: its variables end beyond the largest file offset",
                    null,
                    overflow);
        }
    }

    private Format format() {
        boolean classic = has(0, "CDF".substring(0, Math.min(3, bytes.limit())));
        if (!classic) {
            throw otherFormat();
        }
        int version = take(4, "its first four bytes")[3];
        return Arrays.stream(Format.values())
                .filter(known -> known.version == version)
                .findFirst()
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION,
                        "the netCDF format CDF-" + (version & 0xFF)
                                + " is unknown; hintio reads CDF-1, CDF-2 and CDF-5"));
    }

    private HintIOException otherFormat() {
        for (int at = 0; at < bytes.limit(); at = Math.max(SMALLEST_USER_BLOCK, 2 * at)) {
            if (has(at, HDF5_MAGIC)) {
                return new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION,
                        "this is a netCDF-4 (HDF5) file, and hintio reads only the classic formats;"
                                + " convert it with: nccopy -k cdf5 OLD.nc NEW.nc");
            }
        }
        String reason = "this is no netCDF file: it does not start with CDF";
        if (has(0, HDF4_MAGIC)) {
            reason += ", but as an HDF4 file does";
        } else if (has(0, "\0\0\0\0")) {
            reason += ", but with zeros, as does a file whose writer has not finished";
        }
        return new HintIOException(ErrorClass.BAD_FILE, reason);
    }

    private Header header() {
        long records = number(format.countBytes, "the count of records");
        if (records == (format == Format.CDF5 ? -1 : 0xFFFF_FFFFL)) {
            records = Header.UNCOUNTED;
        } else if (records < 0) {
            throw damaged("the count of records is negative");
        }
        List<Dimension> dimensions = List.copyOf(list(
                        Header.DIMENSIONS_TAG,
                        "dimension",
                        (id, name) -> new Dimension(id, name, count("the length of the dimension " + name)))
                .values());
        if (dimensions.stream().filter(Dimension::isRecords).count() > 1) {
            throw damaged("it has more than one record dimension");
        }
        Map<String, Attribute> attributes = attributes();
        List<Entry> variables =
                List.copyOf(list(Header.VARIABLES_TAG, "variable", (id, name) -> variable(id, name, dimensions))
                        .values());
        Header header = Header.of(format, records, dimensions, attributes, variables);
        requireApart(header);
        return header;
    }

    private Entry variable(int id, String name, List<Dimension> known) {
        String what = "the variable " + name;
        long rank = count("the dimensions of " + what);
        if (rank > Shapes.MAX_DIMENSIONS) {
            throw beyondLimit(what + " has " + rank + " dimensions", Shapes.MAX_DIMENSIONS);
        }
        List<Dimension> dimensions = new ArrayList<>();
        while (dimensions.size() < rank) {
            long index = count("a dimension of " + what);
            if (index >= known.size()) {
                throw damaged(what + " has dimension number " + index + ", but there are only " + known.size());
            }
            if (known.get((int) index).isRecords() && !dimensions.isEmpty()) {
                throw damaged(what + " has the record dimension, but not as its first");
            }
            dimensions.add(known.get((int) index));
        }
        Map<String, Attribute> attributes = attributes();
        StoredType type = type(what);
        // The stated size is redundant, and wrong for large variables in the older formats.
        take(format.countBytes, "the size of " + what);
        return new Entry(id, name, type, List.copyOf(dimensions), attributes, number(format.offsetBytes, what));
    }

    private Map<String, Attribute> attributes() {
        return list(Header.ATTRIBUTES_TAG, "attribute", (id, name) -> {
            String what = "the attribute " + name;
            StoredType type = type(what);
            long length = count("the length of " + what);
            if (length > Header.MAX_BYTES) {
                throw beyondLimit(what + " has " + length + " values", Header.MAX_BYTES);
            }
            return new Attribute(type, take(length * type.bytes(), what));
        });
    }

    private <T> Map<String, T> list(int wantedTag, String kind, BiFunction<Integer, String, T> item) {
        long tag = number(Integer.BYTES, "the list of " + kind + "s");
        long count = count("the count of " + kind + "s");
        if (tag != wantedTag && (tag != 0 || count != 0)) {
            throw damaged("the list of " + kind + "s has the tag " + tag + ", not " + wantedTag);
        }
        if (count > Header.MAX_NAMES - names) {
            throw beyondLimit(
                    "it lists " + count + " " + kind + "s, and " + names + " other names before them",
                    Header.MAX_NAMES);
        }
        names += (int) count;
        Map<String, T> items = new LinkedHashMap<>();
        for (int id = 0; id < count; id++) {
            String name = name(kind);
            if (items.put(name, item.apply(id, name)) != null) {
                throw damaged("the " + kind + " " + name + " comes twice");
            }
        }
        return items.isEmpty() ? Map.of() : Collections.unmodifiableMap(items);
    }

    private String name(String kind) {
        String what = "the name of one of the " + kind + "s";
        long length = count(what);
        if (length == 0) {
            throw damaged(what + " is empty");
        }
        if (length > Header.MAX_NAME_BYTES) {
            throw beyondLimit(what + " has " + length + " bytes", Header.MAX_NAME_BYTES);
        }
        return new String(take(length, what), UTF_8);
    }

    private StoredType type(String owner) {
        long tag = number(Integer.BYTES, "the type of " + owner);
        return StoredType.tagged((int) tag, format)
                .orElseThrow(() -> damaged(owner + " has the type " + tag + ", which " + format + " does not know"));
    }

    /** Otherwise a write to one variable would damage another, or the header. */
    private void requireApart(Header header) {
        List<Entry> ascending = header.variables().stream()
                .sorted(Comparator.comparing(Entry::hasRecords).thenComparingLong(Entry::begin))
                .toList();
        long end = bytes.position();
        String before = "the header";
        long recordEnd = -1;
        for (Entry variable : ascending) {
            if (variable.begin() < end) {
                throw damaged("the variable " + variable.name() + " starts at " + variable.begin() + ", but " + before
                        + " ends at " + end);
            }
            if (variable.hasRecords() && recordEnd < 0) {
                recordEnd = Math.addExact(variable.begin(), header.recordBytes());
            }
            if (variable.slabBytes() > format.maxVariableBytes()
                    && variable.id() != ascending.get(ascending.size() - 1).id()) {
                throw damaged("the variable " + variable.name() + " has " + variable.slabBytes() + " bytes, which "
                        + format + " allows only the last");
            }
            end = Math.addExact(variable.begin(), variable.slabBytes());
            before = "the variable " + variable.name();
            if (variable.hasRecords() && end > recordEnd) {
                throw damaged(before + " ends at " + end + ", but the first record at " + recordEnd);
            }
        }
        header.dataEnd(Math.max(1, header.records()));
    }

    private long count(String what) {
        long count = number(format.countBytes, what);
        if (count < 0) {
            throw damaged(what + " is negative");
        }
        return count;
    }

    /** Four bytes are read without a sign, as netCDF's own library does. */
    private long number(int size, String what) {
        need(size, what);
        return size == Long.BYTES ? bytes.getLong() : Integer.toUnsignedLong(bytes.getInt());
    }

    private byte[] take(long length, String what) {
        long padded = Header.aligned(length, 4);
        need(padded, what);
        byte[] taken = new byte[(int) length];
        bytes.get(bytes.position(), taken).position(bytes.position() + (int) padded);
        return taken;
    }

    private void need(long length, String what) {
        if (bytes.position() + length > Header.MAX_BYTES) {
            throw beyondLimit(what + " ends at byte " + (bytes.position() + length), Header.MAX_BYTES);
        }
        if (length > bytes.remaining()) {
            throw new HintIOException(
                    ErrorClass.END_OF_FILE,
                    "the file ends after " + bytes.limit() + " bytes, within its netCDF header, at " + what);
        }
    }

    private boolean has(int at, String text) {
        return at + text.length() <= bytes.limit()
                && bytes.slice(at, text.length()).equals(ByteBuffer.wrap(text.getBytes(ISO_8859_1)));
    }

    private HintIOException damaged(String detail) {
        return new HintIOException(
                ErrorClass.BAD_FILE, "the netCDF header is damaged before byte " + bytes.position() + ": " + detail);
    }

    private static HintIOException beyondLimit(String detail, int limit) {
        return new HintIOException(
                ErrorClass.BAD_FILE,
                "the netCDF header is damaged or too large: " + detail + "; the limit is " + limit);
    }
}
