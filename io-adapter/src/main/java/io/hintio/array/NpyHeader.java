package io.hintio.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.array.Shapes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * The start of a {@code .npy} file: six magic bytes, the format's version in two, the length of a text, and that text,
 * which {@link NpyDictionary} reads. The length takes two bytes in version 1 and four in versions 2 and 3.
 */
final class NpyHeader {
    /** NumPy's own limit. */
    private static final int MAX_TEXT_BYTES = 10_000;

    private static final String MAGIC = "\u0093NUMPY";
    private static final String ZIP_MAGIC = "PK";
    private static final int LENGTH_AT = MAGIC.length() + 2;
    private static final int DATA_ALIGNMENT = 64;

    static final int MAX_BYTES = LENGTH_AT + Integer.BYTES + MAX_TEXT_BYTES;

    private final int length;
    private final NpyDictionary dictionary;
    private final ElementType<?> type;
    private final ByteOrder order;

    private NpyHeader(int length, NpyDictionary dictionary) {
        this.length = length;
        this.dictionary = dictionary;
        String descr = dictionary.descr();
        this.type = NpyTypes.named(descr).orElseThrow(() -> unsupportedType("'" + descr + "'"));
        ByteOrder otherwise = descr.startsWith("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.nativeOrder();
        this.order = descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : otherwise;
        try {
            Shapes.end(length, Shapes.checked(dictionary.shape()), type.bytes());
        } catch (HintIOException invalid) {
            throw malformed(invalid.reason());
        }
    }

    /** A header of version 1, which every NumPy reads. */
    static ByteBuffer encode(ElementType<?> type, ByteOrder order, long[] shape) {
        String orderMark = order == ByteOrder.LITTLE_ENDIAN ? "<" : ">";
        String sizes = Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", "));
        String dictionary = "{'descr': '" + (type.bytes() == 1 ? "|" : orderMark) + type.code()
                + "', 'fortran_order': False, 'shape': (" + sizes + (shape.length == 1 ? "," : "") + "), }";
        int textAt = LENGTH_AT + Short.BYTES;
        String text =
                dictionary + " ".repeat(Math.floorMod(-(textAt + dictionary.length() + 1), DATA_ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(textAt + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC.getBytes(ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
    }

    /** Reads the header from a file's first {@link #MAX_BYTES}, or from all of a shorter file. */
    static NpyHeader decode(ByteBuffer fileStart) {
        ByteBuffer bytes = fileStart.slice().order(ByteOrder.LITTLE_ENDIAN);
        String all = ISO_8859_1.decode(bytes.duplicate()).toString();
        if (!all.startsWith(MAGIC) && !MAGIC.startsWith(all)) {
            throw new HintIOException(
                    ErrorClass.BAD_FILE,
                    all.startsWith(ZIP_MAGIC)
                            ? "this is a zip archive such as .npz, not a .npy file; unpack it first"
                            : "this is no .npy file: it does not start with \\x93NUMPY");
        }
        requireBytes(bytes, LENGTH_AT);
        int major = Byte.toUnsignedInt(bytes.get(LENGTH_AT - 2));
        int minor = Byte.toUnsignedInt(bytes.get(LENGTH_AT - 1));
        if (major < 1 || major > 3 || minor != 0) {
            throw new HintIOException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "the .npy format " + major + "." + minor + " is unknown; hintio reads 1.0, 2.0 and 3.0");
        }
        int textAt = LENGTH_AT + (major == 1 ? Short.BYTES : Integer.BYTES);
        requireBytes(bytes, textAt);
        long textBytes = major == 1
                ? Short.toUnsignedInt(bytes.getShort(LENGTH_AT))
                : Integer.toUnsignedLong(bytes.getInt(LENGTH_AT));
        if (textBytes > MAX_TEXT_BYTES) {
            throw new HintIOException(
                    ErrorClass.BAD_FILE,
                    "the .npy header is too large: it has " + textBytes + " bytes, and the limit is " + MAX_TEXT_BYTES);
        }
        int length = textAt + (int) textBytes;
        requireBytes(bytes, length);
        return new NpyHeader(length, new NpyDictionary(all.substring(textAt, length)));
    }

    /** The header's size in the file, and so the offset of the first element. */
    int length() {
        return length;
    }

    ElementType<?> type() {
        return type;
    }

    /** The array that follows. The caller passes {@link #type} back, to give the result its type argument. */
    <A> FileArray<A> array(ParallelFile file, ElementType<A> ownType) {
        return new FileArray<>(file, length, ownType, order, dictionary.shape(), dictionary.fortranOrder());
    }

    static HintIOException malformed(String detail) {
        return new HintIOException(ErrorClass.BAD_FILE, "the .npy header is malformed: " + detail);
    }

    static HintIOException unsupportedType(String description) {
        String known =
                ElementType.ALL.stream().map(ElementType::code).distinct().collect(Collectors.joining(", "));
        return new HintIOException(
                ErrorClass.UNSUPPORTED_OPERATION,
                "the element type " + description + " is not supported; hintio reads " + known);
    }

    private static void requireBytes(ByteBuffer bytes, int needed) {
        if (bytes.remaining() < needed) {
            throw new HintIOException(
                    ErrorClass.END_OF_FILE,
                    "the file ends after " + bytes.remaining() + " bytes, before its .npy header does");
        }
    }
}
