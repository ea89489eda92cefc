package io.hintio.bridge.internal.libc;

import io.hintio.internal.runtime.Platform;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Watches the mount table by polling {@code /proc/self/mountinfo}, which reports POLLPRI once after each change. */
final class LinuxMountWatch implements Platform.MountWatch {
    private static final short POLLPRI = 2;

    // Guarded by this.
    private final Scratch request = Scratch.allocate(Long.BYTES);
    private int descriptor;

    private LinuxMountWatch(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Null where there is no table. */
    static @Nullable LinuxMountWatch open() {
        int descriptor = Libc.open(Linux.cString(Path.of("/proc/self/mountinfo")), Linux.O_RDONLY | Linux.O_CLOEXEC, 0);
        return descriptor < 0 ? null : new LinuxMountWatch(descriptor);
    }

    @Override
    public synchronized boolean hasChanged() {
        request.bytes().putInt(0, descriptor).putShort(Integer.BYTES, POLLPRI);
        return descriptor >= 0 && Libc.poll(request.address(), 1, 0) > 0;
    }

    @Override
    public synchronized void close() {
        if (descriptor >= 0) {
            Libc.close(descriptor);
            descriptor = -1;
        }
    }
}
