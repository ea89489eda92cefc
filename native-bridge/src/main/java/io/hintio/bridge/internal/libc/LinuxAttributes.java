package io.hintio.bridge.internal.libc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.spi.ExtendedAttributes;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** The calls about a name's attributes that the JDK lacks, or has only in part. None follows a link. */
public final class LinuxAttributes implements ExtendedAttributes {
    public static final LinuxAttributes CALLS = new LinuxAttributes();

    private static final int AT_SYMLINK_NOFOLLOW = 0x100;
    private static final int ERANGE = 34;
    private static final int USUAL_BYTES = 1 << 10;

    /** The kernel's limit, both for a value and for the list of names. */
    private static final int MOST_BYTES = 64 << 10;

    private LinuxAttributes() {}

    @Override
    public List<String> attributeNames(Path path) {
        byte[] file = Linux.cString(path);
        String names = new String(fetch(into -> Libc.llistxattr(file, into, into.length)), ISO_8859_1);
        return names.isEmpty() ? List.of() : List.of(names.split("\0"));
    }

    @Override
    public byte[] getAttribute(Path path, String name) {
        byte[] file = Linux.cString(path);
        return fetch(into -> Libc.lgetxattr(file, cString(name), into, into.length));
    }

    @Override
    public void setAttribute(Path path, String name, byte[] value) {
        Linux.check(Libc.lsetxattr(Linux.cString(path), cString(name), value, value.length, 0));
    }

    @Override
    public void removeAttribute(Path path, String name) {
        Linux.check(Libc.lremovexattr(Linux.cString(path), cString(name)));
    }

    public static void setTimes(Path path, Instant modified, Instant accessed) {
        long[] times = {accessed.getEpochSecond(), accessed.getNano(), modified.getEpochSecond(), modified.getNano()};
        Linux.check(Libc.utimensat(Linux.AT_FDCWD, Linux.cString(path), times, AT_SYMLINK_NOFOLLOW));
    }

    /** Tries a small buffer first, since asking for the size would cost a round trip. */
    private static byte[] fetch(ToLongFunction<byte[]> call) {
        byte[] bytes = new byte[USUAL_BYTES];
        long length = call.applyAsLong(bytes);
        if (length < 0 && Linux.lastError() == ERANGE) {
            bytes = new byte[MOST_BYTES];
            length = call.applyAsLong(bytes);
        }
        return Arrays.copyOf(bytes, (int) Linux.check(length));
    }

    private static byte[] cString(String name) {
        return (name + '\0').getBytes(ISO_8859_1);
    }
}
