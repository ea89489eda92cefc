package io.hintio.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.netcdf.Header.Entry;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;

/** Encodes a header, as {@link HeaderReader} describes it. */
final class HeaderWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Format format;

    private HeaderWriter(Format format) {
        this.format = format;
    }

    static ByteBuffer encode(Header header, long records) {
        HeaderWriter writer = new HeaderWriter(header.format());
        writer.padded(new byte[] {'C', 'D', 'F', (byte) header.format().version});
        writer.count(records);
        writer.list(Header.DIMENSIONS_TAG, header.dimensions(), dimension -> {
            writer.name(dimension.name());
            writer.count(dimension.length());
        });
        writer.attributes(header.attributes());
        writer.list(Header.VARIABLES_TAG, header.variables(), writer::variable);
        return ByteBuffer.wrap(writer.out.toByteArray());
    }

    /** The bytes at {@link Header#RECORDS_AT}. */
    static ByteBuffer recordCount(Format format, long records) {
        HeaderWriter writer = new HeaderWriter(format);
        writer.count(records);
        return ByteBuffer.wrap(writer.out.toByteArray());
    }

    private void variable(Entry variable) {
        name(variable.name());
        count(variable.dimensions().size());
        variable.dimensions().forEach(dimension -> count(dimension.id()));
        attributes(variable.attributes());
        number(variable.type().tag(), Integer.BYTES);
        // A size that does not fit its field is written as all ones. Readers work it out from the shape anyway.
        count(
                variable.paddedBytes() > Format.CDF2.maxVariableBytes() && format != Format.CDF5
                        ? -1
                        : variable.paddedBytes());
        number(variable.begin(), format.offsetBytes);
    }

    private void attributes(Map<String, Attribute> attributes) {
        list(Header.ATTRIBUTES_TAG, attributes.entrySet(), attribute -> {
            name(attribute.getKey());
            number(attribute.getValue().storedType.tag(), Integer.BYTES);
            count(attribute.getValue().length());
            padded(attribute.getValue().bytes);
        });
    }

    private <T> void list(int tag, Collection<T> items, Consumer<T> writer) {
        number(items.isEmpty() ? 0 : tag, Integer.BYTES);
        count(items.size());
        items.forEach(writer);
    }

    private void name(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        count(bytes.length);
        padded(bytes);
    }

    private void padded(byte[] bytes) {
        out.writeBytes(bytes);
        number(0, -bytes.length & 3);
    }

    private void count(long value) {
        number(value, format.countBytes);
    }

    private void number(long value, int bytes) {
        for (int shift = Byte.SIZE * (bytes - 1); shift >= 0; shift -= Byte.SIZE) {
            out.write((int) (value >> shift));
        }
    }
}
