package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.core.Errno;
import io.hintio.spi.OpenRequest;

/**
 * A second descriptor of a file on FUSE, for the kernels that overlap an {@link AioWrite} only under {@code O_DIRECT}.
 * It serves only a file whose server has switched the page cache off, where the kernel reads nothing else into that flag.
 * On a cached file the flag would make small writes slow, and could leave stale pages behind.
 */
final class DirectTwin {
    static final int NONE = -1;

    private static final int PROT_NONE = 0;
    private static final int MAP_SHARED = 1;
    private static final long MAP_FAILED = -1;

    private final Descriptor original;

    /** Guarded by this. */
    private boolean examined;

    private volatile boolean serves;

    /** Even if it does not serve, it stays open with the file, since its close would drop the JDK's locks. */
    private volatile int number = NONE;

    DirectTwin(Descriptor original) {
        this.original = original;
    }

    /** The descriptor to submit writes to, or {@link #NONE}. The first call opens it, and blocks. */
    synchronized int descriptor() {
        if (!examined) {
            examined = true;
            serves = open();
        }
        return serves ? number : NONE;
    }

    private boolean open() {
        // Only a readable descriptor can be mapped. If the original is one, a cached file is spared the second open.
        if (original.request().has(OpenRequest.Flag.READ) && !bypassesPageCache(original.number())) {
            return false;
        }
        number = original.reopen(Linux.O_RDWR);
        if (number == NONE || !bypassesPageCache(number)) {
            return false;
        }
        // A server that saw the flag in the open might give up its own cache, or demand alignment.
        return MoreLibc.fcntl(number, Linux.F_SETFL, Linux.O_DIRECT) == 0;
    }

    /** No call tells that, but FUSE refuses to share a mapping of such a file ({@code fuse_file_mmap}). */
    private static boolean bypassesPageCache(int descriptor) {
        long address = MoreLibc.mmap(0, 1, PROT_NONE, MAP_SHARED, descriptor, 0);
        if (address == MAP_FAILED) {
            return Linux.lastError() == Errno.ENODEV.number();
        }
        MoreLibc.munmap(address, 1);
        return false;
    }

    /** A server may keep each handle's unwritten bytes, and their failures, apart. */
    void sync() {
        if (serves) {
            Linux.check(Libc.fsync(number));
        }
    }

    void close() {
        if (number != NONE) {
            Linux.check(Libc.close(number));
        }
    }
}
