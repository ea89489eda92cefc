package io.hintio.bridge.internal.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.bridge.internal.libc.Binding;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** The calls about extended attributes. None follows a link. Only the newest kernels take a directory for them. */
final class LinuxAttributes {
    private static final int USUAL_BYTES = 1 << 10;

    /** The kernel's limit, both for a value and for the list of names. */
    private static final int MOST_BYTES = 64 << 10;

    static {
        Binding.toLibc(LinuxAttributes.class);
    }

    private LinuxAttributes() {}

    static List<String> names(Place place) {
        byte[] file = Linux.cString(place.reached());
        String names = new String(fetch(into -> llistxattr(file, into, into.length)), ISO_8859_1);
        return names.isEmpty() ? List.of() : List.of(names.split("\0"));
    }

    static byte[] get(Place place, String name) {
        byte[] file = Linux.cString(place.reached());
        return fetch(into -> lgetxattr(file, cString(name), into, into.length));
    }

    static void set(Place place, String name, byte[] value) {
        Linux.check(lsetxattr(Linux.cString(place.reached()), cString(name), value, value.length, 0));
    }

    static void remove(Place place, String name) {
        Linux.check(lremovexattr(Linux.cString(place.reached()), cString(name)));
    }

    /** Tries a small buffer first, since asking for the size would cost a round trip. */
    private static byte[] fetch(ToLongFunction<byte[]> call) {
        byte[] bytes = new byte[USUAL_BYTES];
        long length = call.applyAsLong(bytes);
        if (length < 0 && Linux.lastError() == Errno.ERANGE.number()) {
            bytes = new byte[MOST_BYTES];
            length = call.applyAsLong(bytes);
        }
        return Arrays.copyOf(bytes, (int) Linux.check(length));
    }

    private static byte[] cString(String name) {
        return (name + '\0').getBytes(ISO_8859_1);
    }

    private static native long llistxattr(byte[] path, byte[] names, long capacity);

    private static native long lgetxattr(byte[] path, byte[] name, byte[] value, long capacity);

    private static native int lsetxattr(byte[] path, byte[] name, byte[] value, long length, int flags);

    private static native int lremovexattr(byte[] path, byte[] name);
}
