package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.internal.runtime.Platform;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Watches the mount table by polling {@code /proc/self/mountinfo}, which reports POLLPRI once after each change. */
final class LinuxMountWatch implements Platform.MountWatch {
    private static final long POLLPRI = 2;

    // Guarded by this.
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
        return descriptor >= 0 && Libc.poll(new long[] {descriptor | (POLLPRI << Integer.SIZE)}, 1, 0) > 0;
    }

    @Override
    public synchronized void close() {
        if (descriptor >= 0) {
            Libc.close(descriptor);
            descriptor = -1;
        }
    }
}
