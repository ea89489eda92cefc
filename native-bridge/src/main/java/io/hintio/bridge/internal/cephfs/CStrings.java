package io.hintio.bridge.internal.cephfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.spi.PathNames;
import java.nio.file.Path;

/** C strings. A file's name need not be text, so this package holds it in a string with one character for each byte. */
final class CStrings {
    private CStrings() {}

    static String nameOf(Path path) {
        return new String(PathNames.toBytes(path), ISO_8859_1);
    }

    static Path pathOf(String name) {
        return PathNames.fromBytes(name.getBytes(ISO_8859_1));
    }

    static byte[] ofName(String name) {
        return (name + '\0').getBytes(ISO_8859_1);
    }

    static byte[] ofText(String text) {
        return (text + '\0').getBytes(UTF_8);
    }

    static String toName(byte[] bytes, int start) {
        return new String(bytes, start, end(bytes, start) - start, ISO_8859_1);
    }

    static String toText(byte[] bytes) {
        return new String(bytes, 0, end(bytes, 0), UTF_8);
    }

    private static int end(byte[] bytes, int start) {
        int end = start;
        while (end < bytes.length && bytes[end] != 0) {
            end++;
        }
        return end;
    }
}
