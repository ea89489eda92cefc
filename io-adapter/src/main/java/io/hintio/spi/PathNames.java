package io.hintio.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.core.internal.posix.PathBytes;
import java.nio.charset.Charset;
import java.nio.file.Path;

/**
 * Converts between a {@code Path} and its bytes, for a driver that passes names to a native library. They are the bytes
 * that the JDK would give the kernel. So a name means the same file through such a driver as through a mount, even if
 * it is not valid text in the JVM's locale.
 */
public final class PathNames {
    private static final Charset LOCALE = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    private static final char UNSPELLABLE = '\uFFFD';

    private PathNames() {}

    /** The bytes of an absolute or relative path, with no zero at the end. */
    public static byte[] toBytes(Path path) {
        String text = path.toString();
        if (text.indexOf(UNSPELLABLE) < 0) {
            return text.getBytes(LOCALE);
        }
        String absolute = PathBytes.of(Path.of("/").resolve(path));
        return absolute.substring(path.isAbsolute() ? 0 : 1).getBytes(ISO_8859_1);
    }

    /** The absolute or relative path with these bytes. Repeated slashes and a trailing slash are dropped. */
    public static Path fromBytes(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1).replaceAll("/{2,}", "/");
        if (text.startsWith("/")) {
            return PathBytes.toPath(text);
        }
        Path absolute = PathBytes.toPath("/" + text);
        return text.isEmpty() ? Path.of("") : absolute.subpath(0, absolute.getNameCount());
    }
}
