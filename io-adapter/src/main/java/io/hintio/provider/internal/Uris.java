package io.hintio.provider.internal;

import static io.hintio.provider.internal.HintFileSystemProvider.SCHEME;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts between paths and {@code hintio} URIs, which differ from {@code file} URIs only in their scheme. Their
 * percent escapes preserve a name's bytes, whatever those are.
 */
final class Uris {
    private Uris() {}

    static URI of(Path plain) {
        return URI.create(SCHEME + "://" + plain.toUri().getRawPath());
    }

    static Path toPlainPath(URI uri) {
        if (!SCHEME.equalsIgnoreCase(uri.getScheme())
                || uri.isOpaque()
                || uri.getRawAuthority() != null
                || uri.getRawQuery() != null
                || uri.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    uri + " is not of the form hintio:///absolute/path, with no host, query or fragment");
        }
        // URI.toASCIIString would compose accents, and so name another file.
        StringBuilder ascii = new StringBuilder("file://");
        for (byte next : uri.getRawPath().getBytes(StandardCharsets.UTF_8)) {
            ascii.append(next < 0 ? "%" + HexFormat.of().toHexDigits(next) : String.valueOf((char) next));
        }
        return Path.of(URI.create(ascii.toString()));
    }

    static void requireRoot(URI uri) {
        if (toPlainPath(uri).getNameCount() > 0) {
            throw new IllegalArgumentException("the file system's URI is hintio:///, not " + uri);
        }
    }
}
