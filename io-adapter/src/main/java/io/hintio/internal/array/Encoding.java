package io.hintio.internal.array;

/**
 * How an element type is stored.
 *
 * @param code NumPy's code for it, without a byte order. Types with one code have the same bytes in a file.
 * @param parts the numbers in one element: two if it is complex, and otherwise one
 */
public record Encoding<A>(String name, String code, Numbers<A> numbers, int parts) {
    public static <A> Encoding<A> of(Encoded<A> type) {
        return type.encoding;
    }

    public int bytes() {
        return numbers.bytes() * parts;
    }
}
