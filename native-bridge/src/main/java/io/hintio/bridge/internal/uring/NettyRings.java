package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.spi.UnavailableException;
import io.netty.channel.uring.IoUring;

/** Finds out whether Netty can make rings. This class loads even if Netty's io_uring jars are missing. */
final class NettyRings {
    private NettyRings() {}

    /** Loads Netty's native library, or says why it cannot serve. Blocks. */
    static void require() throws UnavailableException {
        Throwable cause;
        try {
            cause = IoUring.unavailabilityCause();
            if (cause == null) {
                Ring.link();
            }
        } catch (LinkageError missing) {
            cause = missing;
        }
        // Another thread may still be loading JNA. Waiting for it only here lets Netty's library load in the meantime.
        Linux.require();
        if (cause != null) {
            throw RingRefusal.of(cause);
        }
    }
}
