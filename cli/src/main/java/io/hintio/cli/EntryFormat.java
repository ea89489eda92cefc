package io.hintio.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.FileInfo;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The line that {@code list} prints for an entry. */
enum EntryFormat {
    TEXT {
        @Override
        Charset charset() {
            return NAMES;
        }

        @Override
        String line(FileInfo entry, Path shown, @Nullable Path target) {
            String path = text(shown) + (target == null ? "" : " -> " + text(target));
            String owner = account(entry.owner());
            String group = account(entry.group());
            String size = Long.toString(entry.size());
            String line = String.join(
                    " ",
                    mode(entry),
                    owner + padding(owner, 8),
                    group + padding(group, 8),
                    padding(size, 12) + size,
                    entry.modified().truncatedTo(ChronoUnit.SECONDS).toString(),
                    path);
            return ErrorReport.printable(line);
        }
    },

    JSON {
        @Override
        Charset charset() {
            return UTF_8;
        }

        @Override
        String line(FileInfo entry, Path shown, @Nullable Path target) {
            JsonObject line = new JsonObject();
            put(line, "path", shown);
            if (target != null) {
                put(line, "target", target);
            }
            return line.put("kind", Columns.word(entry.kind()))
                    .put("size", entry.size())
                    .put("modified", entry.modified().toString())
                    .put(
                            "permissions",
                            Integer.toOctalString(010000 | entry.permissions()).substring(1))
                    .put("owner", account(entry.owner()))
                    .put("group", account(entry.group()))
                    .encode();
        }
    };

    /** The locale's encoding. Jobs often run in the C locale, whose names are UTF-8 in practice. */
    private static final Charset NAMES = utf8ForAscii(Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8")));

    abstract Charset charset();

    /** The line without its end. {@code shown} is the entry's path as the user would write it, and {@code target} what a link holds. */
    abstract String line(FileInfo entry, Path shown, @Nullable Path target);

    /** A backslash is doubled, so that no name looks like another one's escape. */
    private static String text(Path path) {
        if (isSpelled(path)) {
            return doubleBackslashes(path.toString());
        }
        return escaped(doubleBackslashes(new String(bytesOf(path), ISO_8859_1)).getBytes(ISO_8859_1));
    }

    private static String doubleBackslashes(String name) {
        return name.replace("\\", "\\\\");
    }

    /** The library, like the JDK, spells a nameless account from 2^31 on as a negative number. Other commands do not. */
    private static String account(String name) {
        return name.startsWith("-") && name.matches("-[0-9]{1,10}")
                ? Integer.toUnsignedString((int) Long.parseLong(name))
                : name;
    }

    private static void put(JsonObject line, String key, Path path) {
        line.put(key, path.toString());
        if (!isSpelled(path)) {
            byte[] bytes = bytesOf(path);
            String text = new String(bytes, NAMES);
            line.put(key, text);
            if (!Arrays.equals(text.getBytes(NAMES), bytes)) {
                line.put(key + "_base64", Base64.getEncoder().encodeToString(bytes));
            }
        }
    }

    private static Charset utf8ForAscii(Charset charset) {
        return charset.equals(US_ASCII) ? UTF_8 : charset;
    }

    private static boolean isSpelled(Path path) {
        return path.toString().indexOf(0xFFFD) < 0;
    }

    /** A URI is the one form in which the JDK gives a path's bytes away. */
    private static byte[] bytesOf(Path path) {
        // To make a URI, the JDK checks whether the path is a directory. Below /dev/null, that check fails at once and
        // touches no storage.
        Path below = Path.of("/dev/null");
        Path relative = path.subpath(0, path.getNameCount());
        String uri = below.resolve(relative).toUri().getRawPath();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = below.toString().length() + (path.isAbsolute() ? 0 : 1);
        while (at < uri.length()) {
            boolean quoted = uri.charAt(at) == '%';
            bytes.write(quoted ? HexFormat.fromHexDigits(uri, at + 1, at + 3) : uri.charAt(at));
            at += quoted ? 3 : 1;
        }
        return bytes.toByteArray();
    }

    /** The text, with {@code \xNN} for each byte that is part of no character. */
    private static String escaped(byte[] name) {
        ByteBuffer bytes = ByteBuffer.wrap(name);
        CharBuffer text = CharBuffer.allocate(4 * name.length);
        CharsetDecoder decoder = NAMES.newDecoder();
        while (decoder.decode(bytes, text, true).isError()) {
            text.put("\\x").put(HexFormat.of().toHexDigits(bytes.get()));
        }
        return text.flip().toString();
    }

    private static String padding(String text, int width) {
        return " ".repeat(Math.max(0, width - text.length()));
    }

    /** As {@code ls -l} writes it. */
    private static String mode(FileInfo entry) {
        StringBuilder mode = new StringBuilder(
                switch (entry.kind()) {
                    case FILE -> "-";
                    case DIRECTORY -> "d";
                    case LINK -> "l";
                    case OTHER -> "?";
                });
        for (int who = 0; who < 3; who++) {
            int bits = entry.permissions() >> (6 - 3 * who);
            boolean special = (entry.permissions() & (04000 >> who)) != 0;
            String execute = !special ? "-x" : who == 2 ? "Tt" : "Ss";
            mode.append((bits & 4) != 0 ? 'r' : '-')
                    .append((bits & 2) != 0 ? 'w' : '-')
                    .append(execute.charAt(bits & 1));
        }
        return mode.toString();
    }
}
