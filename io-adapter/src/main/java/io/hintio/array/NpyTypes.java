package io.hintio.array;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ways in which {@code numpy.dtype} lets a type be spelt. C's types have the sizes of 64-bit Linux. */
final class NpyTypes {
    /** For each code: the letters that also stand for it, and then its names. A name takes no byte order. */
    private static final Map<String, List<String>> SPELLINGS = Map.ofEntries(
            Map.entry("b1", List.of("?", "bool", "bool_", "bool8")),
            Map.entry("i1", List.of("b", "int8", "byte")),
            Map.entry("u1", List.of("B", "uint8", "ubyte")),
            Map.entry("i2", List.of("h", "int16", "short")),
            Map.entry("u2", List.of("H", "uint16", "ushort")),
            Map.entry("i4", List.of("i", "int32", "intc")),
            Map.entry("u4", List.of("I", "uint32", "uintc")),
            Map.entry("i8", List.of("lqpn", "int64", "int", "int_", "int0", "intp", "long", "longlong")),
            Map.entry("u8", List.of("LQPN", "uint64", "uint", "uint0", "uintp", "ulong", "ulonglong")),
            Map.entry("f2", List.of("e", "float16", "half")),
            Map.entry("f4", List.of("f", "float32", "single")),
            Map.entry("f8", List.of("d", "float64", "float", "float_", "double")),
            Map.entry("c8", List.of("F", "complex64", "csingle", "singlecomplex")),
            Map.entry("c16", List.of("D", "complex128", "complex", "complex_", "cdouble", "cfloat")),
            Map.entry("S1", List.of("c")));

    private NpyTypes() {}

    static Optional<ElementType<?>> named(String descr) {
        String bare = descr.replaceFirst("^[<>=|]", "");
        String sized = bare.replaceFirst("^a", "S").replaceFirst("^(\\p{Alpha})0+", "$1");
        return ElementType.ALL.stream()
                .filter(type -> {
                    List<String> spellings = SPELLINGS.getOrDefault(type.code(), List.of(""));
                    return bare.length() == 1
                            ? spellings.get(0).contains(bare)
                            : type.code().equals(sized)
                                    || spellings.subList(1, spellings.size()).contains(descr);
                })
                .findFirst();
    }
}
