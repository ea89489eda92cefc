package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;

/**
 * A path for {@code chmod} and {@code access}, which most kernels cannot keep from following a link. Where links are
 * refused, it holds the entry itself open, and the path leads through that descriptor.
 */
final class Target implements AutoCloseable {
    private static final int NONE = -1;

    final byte[] path;
    private final int descriptor;

    private Target(byte[] path, int descriptor) {
        this.path = path;
        this.descriptor = descriptor;
    }

    /** Closes the place. Fails with {@code ELOOP} at a link that is refused. Blocks. */
    static Target at(Place place) {
        int descriptor;
        try (place) {
            if (!place.refusesLink()) {
                return new Target(place.name, NONE);
            }
            descriptor = place.open(Linux.O_PATH);
        }
        try {
            if (Stat.asCached(descriptor).kind() == FileInfo.Kind.LINK) {
                throw new HintIOException(Errno.ELOOP);
            }
            return new Target(Linux.cString(Place.pathOf(descriptor)), descriptor);
        } catch (RuntimeException | OutOfMemoryError useless) {
            Libc.close(descriptor);
            throw useless;
        }
    }

    @Override
    public void close() {
        if (descriptor != NONE) {
            Libc.close(descriptor);
        }
    }
}
