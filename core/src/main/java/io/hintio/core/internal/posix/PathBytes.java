package io.hintio.core.internal.posix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * An absolute path as a string with one character for each byte, for names that the JVM's locale cannot spell. The JDK
 * gives and takes those bytes only in a URI.
 */
public final class PathBytes {
    /**
     * To make a URI, the JDK checks whether the path is a directory. With the path placed below {@code /dev/null}, that
     * check fails at once and touches no storage.
     */
    private static final String NOWHERE = "/dev/null";

    private PathBytes() {}

    /** The path must not be the root. */
    public static String of(Path absolute) {
        String escaped = Path.of(NOWHERE)
                .resolve(absolute.subpath(0, absolute.getNameCount()))
                .toUri()
                .getRawPath()
                .substring(NOWHERE.length());
        return URLDecoder.decode(escaped.replace("+", "%2B"), ISO_8859_1);
    }

    public static Path toPath(String bytes) {
        if (bytes.getBytes(UTF_8).length == bytes.length()) {
            return Path.of(bytes);
        }
        String escaped = HexFormat.of().withPrefix("%").formatHex(bytes.getBytes(ISO_8859_1));
        return Path.of(URI.create("file://" + escaped.replace("%2f", "/")));
    }
}
