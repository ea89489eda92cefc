package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;

/**
 * A directory's descriptor, which is closed when its last holder lets go. So a call in flight never uses a number that
 * the kernel has given to another file. Whoever makes it is its first holder.
 */
final class OpenDirectory {
    final int descriptor;

    // Guarded by this.
    private int holders = 1;

    OpenDirectory(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Adds a holder. Fails if it is closed. */
    synchronized void hold() {
        if (holders <= 0) {
            throw new HintIOException(Errno.EBADF);
        }
        holders++;
    }

    void release() {
        boolean last;
        synchronized (this) {
            last = --holders == 0;
        }
        if (last) {
            Libc.close(descriptor);
        }
    }
}
