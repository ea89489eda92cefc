package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.array.ElementType;
import io.hintio.internal.array.Shapes;
import io.hintio.netcdf.Header.Dimension;
import io.hintio.netcdf.Header.Entry;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Checks a schema's definitions one by one, and then gives each variable its place. Everything throws {@code ARG}. */
final class Draft {
    private static final Pattern NAME = Pattern.compile("[\\w\\P{ASCII}][^/\\p{Cntrl}]*(?<! )");

    private final Map<String, Dimension> dimensions = new LinkedHashMap<>();
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final Map<String, Entry> variables = new LinkedHashMap<>();
    private Format format = Format.CDF5;
    private int names;

    /** The format keeps names in Unicode's composed form. */
    static String normalized(String name) {
        return name.chars().allMatch(letter -> letter < 0x80) ? name : Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    void format(Format chosen) {
        format = chosen;
    }

    void dimension(String name, long length) {
        if (length < 1) {
            throw invalid("the dimension " + name + " has the length " + length
                    + ", but netCDF's classic formats need at least 1 for all but the record dimension");
        }
        add(dimensions, "dimension", name, new Dimension(dimensions.size(), normalized(name), length));
    }

    void records(String name) {
        if (dimensions.values().stream().anyMatch(Dimension::isRecords)) {
            throw invalid("a file has at most one record dimension, so " + name + " cannot be another");
        }
        add(dimensions, "dimension", name, new Dimension(dimensions.size(), normalized(name), 0));
    }

    void variable(String name, ElementType<?> type, List<String> dimensionNames) {
        List<Dimension> own = dimensionNames.stream()
                .map(one -> defined(dimensions, "dimension", one))
                .toList();
        if (own.size() > Shapes.MAX_DIMENSIONS) {
            throw invalid("the variable " + name + " has " + own.size() + " dimensions; the limit is "
                    + Shapes.MAX_DIMENSIONS);
        }
        if (own.stream().skip(1).anyMatch(Dimension::isRecords)) {
            throw invalid("the record dimension must come first in the variable " + name);
        }
        add(
                variables,
                "variable",
                name,
                new Entry(variables.size(), normalized(name), StoredType.of(type), own, new LinkedHashMap<>(), 0));
    }

    void attribute(String name, Attribute value) {
        add(attributes, "attribute", name, value);
    }

    void attribute(String variable, String name, Attribute value) {
        Entry owner = defined(variables, "variable", variable);
        if (name.equals(Header.FILL_VALUE) && (!value.storedType.equals(owner.type()) || value.length() != 1)) {
            throw invalid("the " + name + " of " + variable + " must be one value of type "
                    + owner.type().element());
        }
        add(owner.attributes(), "attribute", name, value);
    }

    StoredType typeOf(String variable) {
        return defined(variables, "variable", variable).type();
    }

    Header layOut(Alignment alignment) {
        try {
            Header unplaced = header(List.copyOf(variables.values()));
            requireInFormat(unplaced);
            int headerBytes = HeaderWriter.encode(unplaced, 0).remaining();
            if (headerBytes > Header.MAX_BYTES) {
                throw invalid("the header would have " + headerBytes + " bytes; the limit is " + Header.MAX_BYTES);
            }
            return header(placed(unplaced, alignment, alignment.afterHeader(headerBytes)));
        } catch (ArithmeticException overflow) {
            throw invalid("the variables end beyond the largest file offset");
        }
    }

    private Header header(List<Entry> entries) {
        return Header.of(format, 0, List.copyOf(dimensions.values()), Collections.unmodifiableMap(attributes), entries);
    }

    /** Variables of fixed size come first, and the records after them. */
    private List<Entry> placed(Header unplaced, Alignment alignment, long start) {
        List<Entry> inFileOrder = new ArrayList<>(unplaced.variables());
        inFileOrder.sort((one, other) -> Boolean.compare(one.hasRecords(), other.hasRecords()));
        List<Entry> placed = new ArrayList<>(unplaced.variables());
        long at = start;
        boolean inRecords = false;
        for (int i = 0; i < inFileOrder.size(); i++) {
            Entry variable = inFileOrder.get(i);
            if (!variable.hasRecords()) {
                at = alignment.variableAt(at, variable.slabBytes());
            } else if (!inRecords) {
                at = alignment.recordsAt(at, unplaced.recordBytes());
                inRecords = true;
            }
            if (at > format.maxOffset()) {
                throw beyondFormat("the variable " + variable.name() + " would start at offset " + at);
            }
            if (variable.slabBytes() > format.maxVariableBytes() && i < inFileOrder.size() - 1) {
                throw beyondFormat("the variable " + variable.name() + " has " + variable.slabBytes()
                        + " bytes and is not the last");
            }
            placed.set(variable.id(), variable.at(at));
            at = Math.addExact(at, variable.paddedBytes());
        }
        return List.copyOf(placed);
    }

    private void requireInFormat(Header header) {
        for (Dimension dimension : header.dimensions()) {
            if (dimension.length() > format.maxCount()) {
                throw beyondFormat("the dimension " + dimension.name() + " has the length " + dimension.length());
            }
        }
        attributes.forEach((name, value) -> requireType("the attribute " + name, value.storedType));
        for (Entry variable : header.variables()) {
            requireType("the variable " + variable.name(), variable.type());
            variable.attributes()
                    .forEach((name, value) ->
                            requireType("the attribute " + variable.name() + ":" + name, value.storedType));
        }
    }

    private void requireType(String owner, StoredType type) {
        if (!type.isIn(format)) {
            throw beyondFormat(owner + " is of type " + type.element());
        }
    }

    private RuntimeException beyondFormat(String fact) {
        return invalid(fact + ", which " + format + " does not allow; use " + Format.CDF5);
    }

    private <T> void add(Map<String, T> known, String kind, String given, T value) {
        String name = normalized(given);
        if (!NAME.matcher(name).matches() || name.getBytes(UTF_8).length > Header.MAX_NAME_BYTES) {
            throw invalid("'" + name + "' cannot name a " + kind + ": a name starts with a letter, a digit or _, has no"
                    + " slash, control character or final space, and takes at most " + Header.MAX_NAME_BYTES
                    + " bytes");
        }
        if (known.putIfAbsent(name, value) != null) {
            throw invalid("the " + kind + " " + name + " is defined twice");
        }
        if (++names > Header.MAX_NAMES) {
            throw invalid("a file has at most " + Header.MAX_NAMES + " dimensions, variables and attributes together");
        }
    }

    private static <T> T defined(Map<String, T> known, String kind, String name) {
        T found = known.get(normalized(name));
        if (found == null) {
            throw invalid("the schema uses the " + kind + " " + name + " before it defines it");
        }
        return found;
    }
}
